#include "onnx/passes/passes.h"

#include <array>

namespace pdopt::onnx {

std::span<const Pass> onnx_passes() {
  static constexpr std::array kPasses = std::to_array<Pass>({
      {"join-slices", "For ONNX: turns slices that make up an axis into one split.", join_slices},
      {"store-constants", "For ONNX: computes constants of up to 64 KB, such as prior boxes, even if the file grows.",
       store_constants},
      {"merge-gated-sums", "For ONNX: turns x + x * gate into x * (gate + 1) where the gate is smaller than x.",
       merge_gated_sums},
      {"fold-factor-into-padded-conv", "For ONNX: folds a scale's factor into the padded convolution after it.",
       fold_factor_into_padded_conv},
  });
  return kPasses;
}

}  // namespace pdopt::onnx
