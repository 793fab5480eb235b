#include "support.h"

namespace pdopt::testing {

TEST(FoldConstants, AnOpOnWeightsBecomesAWeight) {
  expect_rewrite("fold-constants", R"(
    weight %w : float32[2] = [1, 2]
    %y = scale(%w, scale=3)
    output y = %y)",
                 R"(
    weight %y : float32[2] = [3, 6]
    output y = %y)");
}

TEST(FoldConstants, AResultThatWouldGrowTheModelStays) {
  expect_no_rewrite("fold-constants", R"(
    weight %w : float32[2] = [1, 2]
    %y = tile(%w, repeat_times=[10000])
    output y = %y)");
}

}  // namespace pdopt::testing
