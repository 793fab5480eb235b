#include "support.h"

namespace pdopt::testing {

TEST(JoinSlices, PartsThatMakeUpAnAxisBecomeASplit) {
  expect_rewrite("join-slices", R"(
    input %x : float32[2,5]
    %head = slice(%x, axes=[1], starts=[0], ends=[2])
    %tail = slice(%x, axes=[-1], starts=[-3], ends=[99])
    output head = %head
    output tail = %tail)",
                 R"(
    input %x : float32[2,5]
    %head, %tail = split(%x, axis=1, sections=[2,3])
    output head = %head
    output tail = %tail)");
}

TEST(JoinSlices, PartsThatOverlapStay) {
  expect_no_rewrite("join-slices", R"(
    input %x : float32[2,5]
    %head = slice(%x, axes=[1], starts=[0], ends=[3])
    %tail = slice(%x, axes=[1], starts=[2], ends=[4])
    output head = %head
    output tail = %tail)");
}

}  // namespace pdopt::testing
