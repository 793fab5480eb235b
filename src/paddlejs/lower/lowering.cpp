#include "paddlejs/lower/lowering.h"

#include <algorithm>
#include <array>

#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt::paddlejs {
namespace {

// What has an open, empty or oversized shape, or takes an attribute from a tensor, is left for the writer to refuse.
bool is_settled(const Op& op) {
  const auto is_filled = [](const Value* value) { return element_count(value->shape()) > 0; };
  return std::ranges::all_of(op.inputs, is_filled, &Operand::value) &&
         std::ranges::all_of(op.results,
                             [&](const Value* result) { return is_filled(result) || result->uses.empty(); }) &&
         !has_attribute_operands(op) && !oversized_tensor(op);
}

constexpr Pass lowering(std::string_view name, std::string_view description, Rewrite rewrite) {
  return {name, description, rewrite, true, is_settled};
}

constexpr std::array kLowerings = std::to_array<Pass>({
    {"lower-constants", "Computes the sizes, ranges and prior boxes that the runtime cannot.", lower_constants, true},
    {"lower-types", "Turns booleans, integers, casts and comparisons into float32 arithmetic.", lower_types, true},
    lowering("lower-normalizations", "Spells out layer, group and instance norm.", lower_normalizations),
    lowering("lower-reductions", "Reduces one axis at a time, or by pooling.", lower_reductions),
    lowering("lower-movement", "Spells shuffles, stacks, tiles, gathers, pads and strided slices with simpler ops.",
             lower_movement),
    lowering("lower-lstm", "Unrolls LSTMs.", lower_lstm),
    lowering("lower-box-decoding", "Spells out the forms of box decoding that the runtime lacks.", lower_box_decoding),
    lowering("lower-ranks", "Gives every tensor four dimensions.", lower_ranks),
    lowering("lower-activations", "Spells activations with those that the runtime has.", lower_activations),
    lowering("lower-arithmetic", "Spells out min, max, prelu and where, and broadcasts that the runtime gets wrong.",
             lower_arithmetic),
    lowering("lower-softmax", "Makes softmax safe for large logits, and linear in time.", lower_softmax),
    lowering("lower-slices", "Breaks up uneven splits and long concats.", lower_slices),
    lowering("lower-matrix-products", "Brings matrix products to the batches that the runtime handles.",
             lower_matrix_products),
    lowering("lower-transposed-convolutions", "Rewrites the transposed convolutions that the runtime gets wrong.",
             lower_transposed_convolutions),
    lowering("lower-sampling", "Rewrites the pools and resizes that the runtime gets wrong.", lower_sampling),
    {"fuse-activations", "Runs activations inside the op before them.", nullptr},
});

}  // namespace

std::span<const Pass> lowering_passes() { return kLowerings; }

std::vector<PostOp> detach_post_ops(Graph& graph) {
  if (graph.outputs().size() != 1) return {};
  const Op* fetch = graph.outputs().front();
  const Value* rows = fetch->input();
  // Exporters put an idle scale before each output.
  for (const Op* scale = producer_of(rows, ops::scale);
       scale && affine_of(*scale).factor == 1 && affine_of(*scale).bias == 0; scale = producer_of(rows, ops::scale)) {
    rows = scale->input();
  }
  const Op* nms = rows->producer;
  // The runtime looks at the first image only, and measures boxes as if they were normalized.
  if (!nms || nms->type != ops::multiclass_nms || !nms->attrs[attr::normalized] ||
      nms->input("Scores")->shape()[0] != 1)
    return {};

  PostOp post{.type = nms->name(), .result = output_name(fetch), .attrs = nms->attrs};
  for (const auto limit : {attr::nms_top_k, attr::keep_top_k}) {
    if (post.attrs[limit] < 0) post.attrs.set(limit, INT32_MAX);  // To the runtime, -1 is all but the last.
  }
  graph.clear_outputs();
  for (const auto* slot : {"BBoxes", "Scores"}) {
    Value* input = nms->input(slot);
    const Name name = input->name.empty() ? slot : input->name;
    post.inputs.emplace_back(slot, NamedShape{name, input->shape()});
    graph.add_output(name, input);
  }
  graph.erase_unused_ops();
  return {post};
}

void lower(Graph& graph, PassContext& context, std::span<const Pass> neutral) {
  // Tidying up can undo a lowering, as when it finds a channel shuffle again, so the rounds are counted.
  constexpr int kMostRounds = 4;
  const std::span<const Pass> all(kLowerings);
  const std::span<const Pass> rewrites = all.first(all.size() - 1);
  Rewriter rewriter(graph, context);
  // Sizes are integers, and have to go while they still are.
  const int64_t start = context.rewrites;
  rewriter.sweep(all.first(1));
  for (Value* input : graph.inputs()) input->type.dtype = DType::kFloat32;
  rewriter.sweep(all.subspan(1, 1));
  if (context.rewrites > start) simplify(graph, context, neutral);

  for (int round = 1; rewriter.sweep(rewrites) && round < kMostRounds; ++round) simplify(graph, context, neutral);
  if (!context.disabled.contains(all.back().name)) context.tallies[all.back().name].rewrites = fuse_activations(graph);
}

}  // namespace pdopt::paddlejs
