// conv(x * s + t, w)  ->  conv(x + t / s, w * s)
//
// Padding keeps fold-into-consumer from folding the shift. The factor can still go, as it leaves zeros as they are.
#include <cmath>

#include "onnx/passes/passes.h"
#include "passes/linear_layer.h"
#include "passes/matching.h"

namespace pdopt::onnx {

bool fold_factor_into_padded_conv(Rewriter& rewriter, Op& op) {
  const std::optional<LinearLayer> layer = LinearLayer::of(op);
  const Op* scale = layer ? sole_producer_of(op.input(), ops::scale) : nullptr;
  if (!scale || layer->sees_no_padding() || layer->shares_large_kernel()) return false;
  const Affine affine = affine_of(*scale);
  // Far from 1, the shifted input or the scaled kernel could leave the range of float32.
  const bool is_moderate =
      std::abs(affine.factor) > 1e-6 && std::abs(affine.factor) < 1e6 && std::abs(affine.bias) < 1e6;
  if (affine.factor == 1 || !is_moderate || !rewriter.may_change_weights()) return false;
  const Tensor kernel = layer->kernel_scaled({affine.factor}, LinearLayer::Side::kInputs);
  Value* shifted = rewriter.scale(scale->input(), 1, affine.bias / affine.factor);
  return rewriter.replace(op, layer->rebuilt(rewriter, shifted, &kernel, op.input("Bias")));
}

}  // namespace pdopt::onnx
