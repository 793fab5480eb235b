#include "support.h"
#include "verify/choices.h"

namespace pdopt::testing {
namespace {

Difference apart(const Shape& shape, const std::vector<float>& expected, const std::vector<float>& actual) {
  const auto answer = [&](const std::vector<float>& values) {
    return std::vector{Tensor::of_floats(with_dim(shape, 0, std::ssize(values) / element_count(shape)), values)};
  };
  return difference_in_answers(answer(expected), answer(actual));
}

}  // namespace

TEST(Difference, IsRelativeToTheLargestFiniteValue) {
  const Difference difference = apart({1}, {8, 1, INFINITY}, {8, 3, INFINITY});
  EXPECT_EQ(difference.absolute, 2);
  EXPECT_EQ(difference.relative, 0.25);
}

TEST(Difference, NanAndEachInfinityAgreeOnlyWithThemselves) {
  const std::array answers{1.0F, NAN, INFINITY, -INFINITY};
  for (size_t i = 0; i < answers.size(); ++i) {
    for (size_t j = 0; j < answers.size(); ++j)
      EXPECT_EQ(apart({1}, {answers[i]}, {answers[j]}).relative, i == j ? 0 : INFINITY);
  }
}

TEST(Difference, DetectionsMayComeInAnyOrderButMustKeepTheirClass) {
  const std::vector<float> rows{78, 0.5, 0, 0, 8, 8, 79, 1, 4, 4, 16, 16};
  EXPECT_EQ(apart({1, 6}, rows, {79, 1, 4, 4, 16, 16, -1, 0, 0, 0, 0, 0, 78, 0.5, 0, 0, 8, 9}).relative, 1.0 / 16);
  EXPECT_EQ(apart({1, 6}, rows, {77, 0.5, 0, 0, 8, 8, 79, 1, 4, 4, 16, 16}).relative, INFINITY);
  EXPECT_EQ(apart({1, 6}, rows, {79, 1, 4, 4, 16, 16}).relative, INFINITY);
}

TEST(Difference, TheScoresOfSixClassesAreNoDetection) {
  EXPECT_EQ(apart({1, 6}, {0.25, 1, 0, 0, 0, 0}, {0.375, 1, 0, 0, 0, 0}).relative, 0.125);
}

}  // namespace pdopt::testing
