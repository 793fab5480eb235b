// Rewrites that pay in ONNX, where each multiplication and each addition is one more pass over a tensor.
#pragma once

#include "passes/rewriter.h"

namespace pdopt::onnx {

bool join_slices(Rewriter& rewriter, Op& op);
bool store_constants(Rewriter& rewriter, Op& op);
bool merge_gated_sums(Rewriter& rewriter, Op& op);
bool fold_factor_into_padded_conv(Rewriter& rewriter, Op& op);

// They run after the target-neutral ones.
std::span<const Pass> onnx_passes();

}  // namespace pdopt::onnx
