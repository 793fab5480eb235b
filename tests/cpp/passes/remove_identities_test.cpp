#include "support.h"

namespace pdopt::testing {

TEST(RemoveIdentities, OpsThatGiveTheirInputBackGo) {
  expect_rewrite("remove-identities", R"(
    input %x : float32[4]
    %copy = assign(%x)
    %whole = slice(%copy, axes=[0], starts=[0], ends=[4])
    %y = relu(%whole)
    output y = %y)",
                 R"(
    input %x : float32[4]
    %y = relu(%x)
    output y = %y)");
}

TEST(RemoveIdentities, AReversalStaysThoughItKeepsTheShape) {
  expect_no_rewrite("remove-identities", R"(
    input %x : float32[4]
    %y = slice(%x, axes=[0], starts=[3], ends=[-5], strides=[-1])
    output y = %y)");
}

}  // namespace pdopt::testing
