#include "support.h"

namespace pdopt::testing {

TEST(StoreConstants, ASmallResultIsStoredThoughItGrows) {
  expect_rewrite("store-constants", R"(
    weight %one : float32[1] = 3
    %y = expand_v2(%one, shape=[2000])
    output y = %y)",
                 R"(
    weight %y : float32[2000] = 3
    output y = %y)");
}

TEST(StoreConstants, ALargeResultIsLeftToTheRuntime) {
  expect_no_rewrite("store-constants", R"(
    weight %one : float32[1] = 3
    %y = expand_v2(%one, shape=[20000])
    output y = %y)");
}

}  // namespace pdopt::testing
