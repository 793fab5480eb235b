// Rewrites that pay in ONNX, where each multiplication and each addition is one more pass over a tensor.
#pragma once

#include <array>

#include "passes/rewriter.h"

namespace pdopt::onnx {

bool join_slices(Rewriter& rewriter, Op& op);
bool store_constants(Rewriter& rewriter, Op& op);
bool fold_factor_into_padded_conv(Rewriter& rewriter, Op& op);

// They run after the target-neutral ones.
inline constexpr std::array kOnnxPasses = std::to_array<Pass>({
    {"join-slices", "For ONNX: turns slices that make up an axis into one split.", join_slices},
    {"store-constants", "For ONNX: computes constants of up to 64 KB, such as prior boxes, even if the file grows.",
     store_constants},
    {"fold-factor-into-padded-conv", "For ONNX: folds a scale's factor into the padded convolution after it.",
     fold_factor_into_padded_conv},
});

}  // namespace pdopt::onnx
