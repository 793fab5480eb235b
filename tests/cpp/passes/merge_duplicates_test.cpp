#include "support.h"

namespace pdopt::testing {

TEST(MergeDuplicates, EqualOpsAreComputedOnce) {
  expect_rewrite("merge-duplicate-ops", R"(
    input %x : float32[2]
    %a = relu(%x)
    %b = relu(%x)
    %y = elementwise_add(%a, Y=%b)
    output y = %y)",
                 R"(
    input %x : float32[2]
    %a = relu(%x)
    %y = elementwise_add(%a, Y=%a)
    output y = %y)");
}

TEST(MergeDuplicates, OpsThatDifferInAnAttributeStay) {
  expect_no_rewrite("merge-duplicate-ops", R"(
    input %x : float32[2]
    %a = leaky_relu(%x, alpha=0.1)
    %b = leaky_relu(%x, alpha=0.2)
    %y = elementwise_add(%a, Y=%b)
    output y = %y)");
}

TEST(MergeDuplicates, EqualWeightsAreStoredOnce) {
  expect_rewrite("merge-duplicate-weights", R"(
    input %x : float32[2]
    weight %a : float32[2] = [1, 2]
    weight %b : float32[2] = [1, 2]
    %sum = elementwise_add(%x, Y=%a)
    %y = elementwise_mul(%sum, Y=%b)
    output y = %y)",
                 R"(
    input %x : float32[2]
    weight %a : float32[2] = [1, 2]
    %sum = elementwise_add(%x, Y=%a)
    %y = elementwise_mul(%sum, Y=%a)
    output y = %y)");
}

TEST(MergeDuplicates, WeightsThatDifferInOneValueStay) {
  expect_no_rewrite("merge-duplicate-weights", R"(
    input %x : float32[2]
    weight %a : float32[2] = [1, 2]
    weight %b : float32[2] = [1, 3]
    %sum = elementwise_add(%x, Y=%a)
    %y = elementwise_mul(%sum, Y=%b)
    output y = %y)");
}

}  // namespace pdopt::testing
