#include <algorithm>
#include <numbers>

#include "kernels/numbers.h"

namespace pdopt::kernels::testing {
namespace {

double logistic_of(double x) { return 1 / (1 + std::exp(-x)); }

// The parameters are 3 and 6.
const std::pair<Formula, double (*)(double x, double y)> kDefinitions[] = {
    {Formula::kIdentity, [](double x, double) { return x; }},
    {Formula::kAbs, [](double x, double) { return std::abs(x); }},
    {Formula::kErf, [](double x, double) { return std::erf(x); }},
    {Formula::kExp, [](double x, double) { return std::exp(x); }},
    {Formula::kFloor, [](double x, double) { return std::floor(x); }},
    {Formula::kGelu, [](double x, double) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }},
    {Formula::kGeluByTanh,
     [](double x, double) {
       return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
     }},
    {Formula::kHardSwish, [](double x, double) { return x * std::clamp(x + 3, 0.0, 6.0); }},
    {Formula::kLeaky, [](double x, double) { return x < 0 ? 3 * x : x; }},
    {Formula::kMish, [](double x, double) { return x * std::tanh(std::log1p(std::exp(x))); }},
    {Formula::kReciprocal, [](double x, double) { return 1 / x; }},
    {Formula::kRoundToEven, [](double x, double) { return std::nearbyint(x); }},
    {Formula::kSigmoid, [](double x, double) { return logistic_of(x); }},
    {Formula::kSquare, [](double x, double) { return x * x; }},
    {Formula::kSwish, [](double x, double) { return x * logistic_of(3 * x); }},
    {Formula::kTanh, [](double x, double) { return std::tanh(x); }},
    {Formula::kAdd, [](double x, double y) { return x + y; }},
    {Formula::kSubtract, [](double x, double y) { return x - y; }},
    {Formula::kSubtractFrom, [](double x, double y) { return y - x; }},
    {Formula::kMultiply, [](double x, double y) { return x * y; }},
    {Formula::kDivide, [](double x, double y) { return x / y; }},
    {Formula::kDivideInto, [](double x, double y) { return y / x; }},
    {Formula::kLarger, [](double x, double y) { return std::max(x, y); }},
    {Formula::kSmaller, [](double x, double y) { return std::min(x, y); }},
    {Formula::kPrelu, [](double x, double y) { return x < 0 ? x * y : x; }},
};

float applied(Formula formula, float x) {
  const Link link{formula, {1}};
  apply_chain({&link, 1}, {&x}, {&x}, {0, 1, 0, 1});
  return x;
}

}  // namespace

TEST(Chain, EachFormulaIsRightAtEveryLengthAndWithEveryKindOfOperand) {
  constexpr Index kRows = 3;
  for (const auto& [formula, definition] : kDefinitions) {
    for (const Index columns : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 19, 2049}) {
      const Index kind = (columns + static_cast<Index>(formula)) % 4;
      const bool has_columns = kind % 2 == 0;
      const Index stride = kind < 2 ? 0 : has_columns ? columns : 1;
      const Numbers x = random_numbers(kRows * columns, columns % 2 == 0 ? 2 : 12);
      const Numbers y = random_numbers((kRows - 1) * stride + (has_columns ? columns : 1), 3);
      std::vector<double> wanted;
      for (Index i = 0; i < kRows * columns; ++i) {
        const double result = definition(x[i], y[i / columns * stride + (has_columns ? i % columns : 0)]);
        wanted.push_back(std::min(result * 0.5 + 0.25, 1000.0));
      }
      const Link link{formula, {3, 6}, 0.5, 0.25, {.high = 1000}, {y.data(), stride}, has_columns};
      GappedRows out(kRows, columns, columns % 3);
      apply_chain({&link, 1}, {x.data(), columns}, out.rows(), {0, kRows, 0, columns});
      EXPECT_TRUE(out.holds(wanted, 2e-6)) << "formula " << static_cast<int>(formula) << " at " << columns;
    }
  }
}

TEST(Chain, FunctionsReachTheirLimitsAndKeepNan) {
  for (const float far : {100.0F, 1e30F, INFINITY}) {
    EXPECT_EQ(applied(Formula::kExp, far), INFINITY);
    EXPECT_EQ(applied(Formula::kExp, -far), 0);
    EXPECT_EQ(applied(Formula::kSigmoid, far), 1);
    EXPECT_EQ(applied(Formula::kSigmoid, -far), 0);
    EXPECT_EQ(applied(Formula::kTanh, -far), -1);
    EXPECT_NEAR(applied(Formula::kErf, far), 1, 4e-7);
    EXPECT_NEAR(applied(Formula::kGelu, -far), 0, 2e-6);
  }
  for (int hundredths = 8700; hundredths < 9000; ++hundredths)
    EXPECT_LT(applied(Formula::kSigmoid, static_cast<float>(hundredths) / -100), 1e-37);
  for (const Formula formula : {Formula::kExp, Formula::kSigmoid, Formula::kTanh, Formula::kGelu, Formula::kMish})
    EXPECT_TRUE(std::isnan(applied(formula, NAN)));
}

TEST(Chain, FunctionsKeepTheirDigitsNearZero) {
  EXPECT_FLOAT_EQ(applied(Formula::kTanh, 1e-6F), 1e-6F);
  EXPECT_FLOAT_EQ(applied(Formula::kErf, 1e-6F), std::erf(1e-6F));
  EXPECT_FLOAT_EQ(applied(Formula::kSigmoid, -50), std::exp(-50.0F));
  EXPECT_EQ(applied(Formula::kSqrt, 6.25), 2.5);
}

}  // namespace pdopt::kernels::testing
