#include "passes/passes.h"

#include <array>

namespace pdopt {
namespace {

constexpr Pass before_lowering(Pass pass) {
  pass.would_undo_lowering = true;
  return pass;
}

}  // namespace

std::span<const Pass> neutral_passes() {
  static constexpr std::array kPasses = std::to_array<Pass>({
      {"prune-size-tensors", "Turns size tensors into attributes wherever the size is fixed.", prune_size_tensors},
      {"simplify-fills", "Turns fills into constants, and a fill that a scalar can stand for into that scalar.",
       simplify_fills},
      {"fold-constants", "Computes what does not depend on the input, unless the result would grow the model.",
       fold_constants},
      {"remove-identities", "Removes ops that give their input back: assign, idle casts, whole slices.",
       remove_identities},
      {"simplify-reshapes", "Merges chains of reshape, flatten, squeeze and unsqueeze.", simplify_reshapes},
      {"simplify-transposes", "Merges transposes, and turns those that move nothing into reshapes.",
       simplify_transposes},
      {"cancel-transposes-around-affine",
       "Drops two transposes that only bring the channels of a batch norm into place.",
       cancel_transposes_around_affine},
      {"simplify-scales", "Merges and removes scales and dropouts; arithmetic with a scalar becomes a scale.",
       simplify_scales},
      {"recognize-hard-swish", "Finds hard-swish where it is spelled out.", recognize_hard_swish},
      before_lowering({"recognize-swish", "Finds swish where it is spelled out.", recognize_swish}),
      before_lowering({"recognize-gelu", "Finds GELU where it is spelled out, with erf or with tanh.", recognize_gelu}),
      before_lowering({"recognize-layer-norm", "Finds a layer norm where it is spelled out.", recognize_layer_norm}),
      before_lowering({"recognize-squeeze-excite", "Turns the mean of a squeeze-and-excite block into a global pool.",
                       recognize_squeeze_excite}),
      {"merge-gated-sums", "Turns x + x * gate into x * (gate + 1) where the gate is smaller than x.",
       merge_gated_sums},
      {"recognize-channel-shuffle", "Finds channel shuffles spelled as reshape, transpose and reshape.",
       recognize_channel_shuffle},
      {"fold-into-producer", "Folds batch norm, bias and scale into the convolution or matrix product before them.",
       fold_into_producer},
      {"fold-through-joins",
       "Takes a batch norm back past a concat or a split, to the layers that it can be folded into.",
       fold_through_joins},
      {"fold-into-consumer", "Folds batch norm, bias and scale into the convolution or matrix product after them.",
       fold_into_consumer},
      {"merge-parallel-convs", "Makes one convolution of those that read the same tensor and are added up.",
       merge_parallel_convs},
      {"simplify-blocks",
       "Inlines a branch whose condition is constant, and drops what a loop or a branch does not need.",
       simplify_blocks},
      {"merge-duplicate-weights", "Stores equal weights once.", merge_duplicate_weights},
      {"merge-duplicate-ops", "Computes equal ops once.", merge_duplicate_ops},
  });
  return kPasses;
}

}  // namespace pdopt
