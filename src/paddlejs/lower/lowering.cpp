#include "paddlejs/lower/lowering.h"

#include <algorithm>
#include <array>

#include "paddlejs/faults/suppression.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/write/legality.h"
#include "paddlejs/write/writer.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

constexpr Pass lowering(std::string_view name, std::string_view description, Rewrite rewrite) {
  return {name, description, rewrite, true, can_be_lowered};
}

constexpr Pass kLowerConstants{"lower-constants", "Computes the sizes, ranges and prior boxes that the runtime cannot.",
                               lower_constants, true};
constexpr Pass kLowerTypes{"lower-types", "Turns booleans, integers, casts and comparisons into float32 arithmetic.",
                           lower_types, true};

constexpr std::array kEarlyLowerings = std::to_array<Pass>({
    {"lower-loops", "Unrolls a loop whose number of turns is known.", lower_loops, true},
    {"lower-quantization", "Turns quantized weights into floats, and spells out the rounding of activations.",
     lower_quantization, true},
});

// In the order in which they are tried.
constexpr std::array kLowerings = std::to_array<Pass>({
    kLowerConstants,
    kLowerTypes,
    lowering("lower-normalizations", "Spells out layer, group and instance norm.", lower_normalizations),
    lowering("lower-reductions", "Reduces one axis at a time, or by pooling.", lower_reductions),
    lowering("lower-movement", "Spells shuffles, stacks, tiles, gathers, pads and strided slices with simpler ops.",
             lower_movement),
    lowering("lower-positions", "Spells reads and writes at fixed positions, running sums and the rarer resizes.",
             lower_positions),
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
});

constexpr Pass kLowerForOldRuntime =
    lowering("lower-for-old-runtime", "On request, avoids what the runtime in the official model packages lacks.",
             lower_for_old_runtime);

// Exporters put an idle scale before each output.
const Value* before_idle_ops(const Value* value) {
  while (const Op* op = producer_of(value, {ops::scale, ops::assign})) {
    if (op->type == ops::scale && (affine_of(*op).factor != 1 || affine_of(*op).bias != 0)) break;
    value = op->input();
  }
  return value;
}

void make_inputs_float(Rewriter& rewriter) {
  for (Value* input : rewriter.graph().inputs()) input->type.dtype = DType::kFloat32;
}

template <Runtime kRuntime>
constexpr std::array kPhases = std::to_array<Phase>({
    {.name = "loops and codes", .passes = kEarlyLowerings},
    // Sizes are integers, and have to go while they still are.
    {.name = "sizes", .passes = {&kLowerConstants, 1}},
    {.name = "types", .passes = {&kLowerTypes, 1}, .changes_types = true, .step = make_inputs_float},
    // Simplifying can undo a lowering, as when it finds a channel shuffle again, so this phase may never settle.
    {.name = "ops", .passes = kLowerings, .most_sweeps = 4, .simplifies_first = true},
    {.name = "old runtime", .passes = {&kLowerForOldRuntime, 1}, .most_sweeps = kRuntime == Runtime::kOld ? 1 : 0},
    {.name = "fusion",
     .passes = {&kFuseActivations, 1},
     .most_sweeps = 0,
     .step = [](Rewriter& rewriter) { fuse_activations(rewriter, kRuntime); }},
    // The writer does this, once it knows the order in which the runtime will run the ops.
    {.name = "textures", .passes = {&kShareTextures, 1}, .most_sweeps = 0},
});

}  // namespace

std::span<const Phase> lowering_phases(Runtime runtime) {
  return runtime == Runtime::kOld ? kPhases<Runtime::kOld> : kPhases<Runtime::kLast>;
}

std::vector<PostOp> detach_post_ops(Graph& graph, Names& dropped) {
  const auto gives_rows = [](const Op* fetch) {
    const Value* value = before_idle_ops(fetch->input());
    return has_trait(value->producer, Trait::kSuppresses) && value == value->producer->result();
  };
  if (std::ranges::count_if(graph.outputs(), gives_rows) != 1) return {};
  const Op* fetch = *std::ranges::find_if(graph.outputs(), gives_rows);
  const Op* nms = before_idle_ops(fetch->input())->producer;
  if (!std::ranges::all_of(graph.outputs(),
                           [&](const Op* each) { return before_idle_ops(each->input())->producer == nms; }))
    return {};
  if (nms->type != ops::multiclass_nms) return {};
  PostOp post{.type = nms->name(),
              .result = output_name(fetch),
              .attrs = suppression_attributes(nms->attrs),
              .origin = nms->origin};
  if (why_suppression_differs(post.attrs, nms->input("BBoxes")->shape(), nms->input("Scores")->shape())) return {};

  for (const Op* other : graph.outputs()) {
    if (other != fetch) dropped.push_back(output_name(other));
  }
  graph.clear_outputs();
  for (const SlotName slot : SlotNames{"BBoxes", "Scores"}) {
    Value* input = nms->input(slot);
    const Name name = input->name.empty() ? Name(slot.text()) : input->name;
    post.inputs.emplace_back(slot, NamedShape{name, input->shape()});
    graph.add_output(name, input);
  }
  graph.erase_unused_ops();
  return {post};
}

}  // namespace pdopt::paddlejs
