#include "paddlejs/write/obstacles.h"

#include <algorithm>

#include "importer/spelling.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/textures.h"
#include "paddlejs/write/spell_op.h"

namespace pdopt::paddlejs {
namespace {

// A longer list of outputs would be of no use as advice.
constexpr size_t kLongestCut = 64;

// The image is taken to be the largest input. The others are usually a few numbers that describe it.
Diagnostic refuse_several_inputs(const Values& inputs) {
  constexpr int64_t kMostValuesToGive = 16;
  const auto size_of = [](const Value* input) { return element_count(input->shape()); };
  const Value* image = std::ranges::max(inputs, {}, size_of);
  Names names;
  Datum values;
  for (const Value* input : inputs) {
    names.push_back(input->name);
    const int64_t size = std::max<int64_t>(size_of(input), 1);
    if (input != image) values.add(input->name, size <= kMostValuesToGive ? Datum(Shape(size, kUnknown)) : Datum());
  }
  return error("several-inputs",
               cat("the model has ", names.size(), " inputs (", names, "), and Paddle.js feeds exactly one"))
      .noting("inputs", names)
      .with({"inputValues", "make the other inputs constants", values})
      .with(remedy::write_onnx())
      .with({"outputs", "cut the model before the other inputs are read"});
}

Diagnostics check_inputs(const Graph& graph) {
  if (graph.inputs().empty()) return {error("invalid-model", "the model has no input left for Paddle.js to feed")};
  if (graph.inputs().size() > 1) return {refuse_several_inputs(graph.inputs())};
  const Shape shape = with_leading_ones(graph.inputs().front()->shape(), 4);
  if (rank(shape) == 4 && shape[0] == 1 && fits_texture(shape)) return {};
  return {about_tensor(graph.inputs().front()->name,
                       error("wrong-input-shape", cat("the input is ", shape_text(shape),
                                                      ", and Paddle.js feeds one image that fits a texture"))
                           .with({"inputShape", "give a batch of 1"})
                           .with(remedy::write_onnx()))};
}

std::optional<Diagnostic> obstacle_in(const Op& op, const Model& model, const WriteOptions& options) {
  if (!op.def) {
    if (options.allowed_ops.contains(op.spelling.text())) return std::nullopt;
    if (is_control_flow(op.name())) return error("control-flow", "the runtime has no loops and no branches");
    return error("unsupported-op", "the runtime has no such op").with(remedy::allow_op(op.name()));
  }
  if (const Value* large = oversized_tensor(op)) {
    return error("unsupported-op", cat(quoted(large->name), " is ", shape_text(large->shape()),
                                       ", which is too large for a texture of ", kTextureSide, " a side"))
        .with(remedy::smaller_input());
  }
  const std::optional<std::string> reason = why_unsupported(op);
  if (!reason) return std::nullopt;
  const auto is_unread = [](const Operand& operand) { return operand.value->unread_weight.has_value(); };
  if (!model.has_weights && (std::ranges::any_of(op.inputs, is_unread) || op.is(ops::shape, ops::range))) {
    return error("weights-needed", cat(*reason, "; with the weights it could be rewritten"), "Give the weights too.");
  }
  return error("unsupported-op", *reason);
}

// The last named tensors that can be computed before the obstacles.
Names workable_cut(const Graph& graph, const std::vector<Op*>& ops, std::vector<bool> blocked) {
  for (const Op* op : ops) {
    const auto is_blocked = [&](const Operand& operand) {
      return operand.value->producer && blocked[operand.value->producer->id];
    };
    if (std::ranges::any_of(op->inputs, is_blocked)) blocked[op->id] = true;
  }
  Names names;
  std::vector<bool> seen(graph.value_id_limit());
  std::vector<const Op*> pending(graph.outputs().rbegin(), graph.outputs().rend());
  while (!pending.empty()) {
    const Op* op = pending.back();
    pending.pop_back();
    for (const Operand& operand : op->inputs) {
      const Value* value = operand.value;
      if (!value->producer || value->producer->inputs.empty() || seen[value->id]) continue;
      seen[value->id] = true;
      if (blocked[value->producer->id] || value->name.empty()) {
        pending.push_back(value->producer);
      } else if (names.size() <= kLongestCut && std::ranges::count(names, value->name) == 0) {
        names.push_back(value->name);
      }
    }
  }
  return names;
}

}  // namespace

Diagnostics find_obstacles(const Model& model, const WriteOptions& options) {
  const std::vector<Op*> ops = model.graph.sorted_ops();
  std::vector<bool> blocked(model.graph.op_id_limit());
  Diagnostics obstacles;
  bool all_known = true;
  for (const Op* op : ops) {
    const std::optional<Diagnostic> obstacle = obstacle_in(*op, model, options);
    if (!obstacle) continue;
    blocked[op->id] = true;
    all_known = all_known && op->def;
    obstacles.push_back(in_op(op->name(), op->result()->name, *obstacle));
  }
  if (!obstacles.empty()) {
    const Names cut = workable_cut(model.graph, ops, std::move(blocked));
    for (Diagnostic& obstacle : obstacles) {
      if (!cut.empty() && cut.size() <= kLongestCut) obstacle.remedies.push_back(remedy::cut_before(cut));
      if (all_known) obstacle.remedies.push_back(remedy::write_onnx());
    }
  }
  std::ranges::copy(check_inputs(model.graph), std::back_inserter(obstacles));
  return obstacles;
}

}  // namespace pdopt::paddlejs
