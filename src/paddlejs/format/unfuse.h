// Takes apart what only Paddle.js has: fused activations, hyphenated types, and attributes of its own.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

struct UnfusedOp {
  OpDesc op;                        // In Paddle's terms.
  std::vector<OpSpec> activations;  // To follow it, in order. Their input is not filled in.
};

Result<UnfusedOp> unfuse(RuntimeOp op);

}  // namespace pdopt::paddlejs
