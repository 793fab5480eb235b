// The target-neutral rewrites. Each has a file of its name, which opens with what it does and when.
#pragma once

#include "passes/rewriter.h"

namespace pdopt {

bool simplify_blocks(Rewriter& rewriter, Op& op);
bool prune_size_tensors(Rewriter& rewriter, Op& op);
bool simplify_fills(Rewriter& rewriter, Op& op);
bool fold_constants(Rewriter& rewriter, Op& op);
// For a target that has no other way to compute the op.
bool fold_constants_at_any_size(Rewriter& rewriter, Op& op);
bool remove_identities(Rewriter& rewriter, Op& op);
bool simplify_reshapes(Rewriter& rewriter, Op& op);
bool simplify_transposes(Rewriter& rewriter, Op& op);
bool cancel_transposes_around_affine(Rewriter& rewriter, Op& op);
bool simplify_scales(Rewriter& rewriter, Op& op);
bool recognize_hard_swish(Rewriter& rewriter, Op& op);
bool recognize_swish(Rewriter& rewriter, Op& op);
bool recognize_gelu(Rewriter& rewriter, Op& op);
bool recognize_layer_norm(Rewriter& rewriter, Op& op);
bool recognize_squeeze_excite(Rewriter& rewriter, Op& op);
bool merge_gated_sums(Rewriter& rewriter, Op& op);
bool recognize_channel_shuffle(Rewriter& rewriter, Op& op);
bool fold_into_producer(Rewriter& rewriter, Op& op);
bool fold_through_joins(Rewriter& rewriter, Op& op);
bool merge_parallel_convs(Rewriter& rewriter, Op& op);
bool fold_into_consumer(Rewriter& rewriter, Op& op);
bool merge_duplicate_weights(Rewriter& rewriter, Op& op);
bool merge_duplicate_ops(Rewriter& rewriter, Op& op);

// The one ordered list. It feeds the pipeline, the help text, the page's switches and the docs.
std::span<const Pass> neutral_passes();

}  // namespace pdopt
