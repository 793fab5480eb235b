#include "paddlejs/write/legality.h"

#include <algorithm>

#include "base/limits.h"
#include "importer/spelling.h"
#include "ops/inference.h"
#include "paddlejs/faults/suppression.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/textures.h"
#include "paddlejs/write/spell_op.h"

namespace pdopt::paddlejs {
namespace {

Diagnostic unsupported(std::string_view why) { return error("unsupported-op", why); }

std::optional<Diagnostic> why_beyond_lowering(const Op& op) {
  if (const Value* large = oversized_tensor(op)) {
    return unsupported(cat(large->name.empty() ? "a tensor" : quoted(large->name), " is ", shape_text(large->shape()),
                           ", which is too large for a texture of ", kTextureSide, " a side"))
        .with(remedy::smaller_input());
  }
  for (const Operand& operand : op.inputs) {
    if (is_attribute_operand(*op.def, operand.slot))
      return unsupported(cat("its ", operand.slot, " is not known before the model runs"));
    if (element_count(operand.value->shape()) <= 0)
      return unsupported("it reads a tensor that is empty or has no fixed size");
  }
  for (const Value* result : op.results) {
    if (element_count(result->shape()) <= 0 && !result->uses.empty())
      return unsupported("its result is empty or has no fixed size");
  }
  return std::nullopt;
}

// Lowering has taken every form of these ops that the runtime can run, so this is what is wrong with one that is left.
const char* missing_form(const Op& op) {
  switch (op.type) {
    case ops::multiclass_nms: {
      const char* difference = why_suppression_differs(suppression_attributes(op.attrs), op.input("BBoxes")->shape(),
                                                       op.input("Scores")->shape());
      return difference ? difference : "the runtime does it only as the model's one output";
    }
    case ops::rnn:
      return "the runtime has only the LSTM, for one sequence at a time";
    case ops::gather:
      return "the runtime cannot pick by computed positions";
    default:
      return nullptr;
  }
}

std::optional<Diagnostic> why_not_spelled(const Op& op, bool is_allowed) {
  const std::optional<Diagnostic> obstacle = why_beyond_lowering(op);
  if (!has_spelling(op.type) && !is_allowed) {
    const char* form = missing_form(op);
    if (obstacle && (!form || oversized_tensor(op))) return obstacle;
    const Diagnostic missing =
        unsupported(form ? form : "the runtime has no such op, and it cannot be built from those that it has");
    return obstacle ? missing : missing.with(remedy::allow_op(op.name()));
  }
  if (obstacle) return obstacle;
  if (element_count(op.result()->shape()) <= 0) return unsupported("its result is empty or has no fixed size");
  if (has_spelling(op.type) && has_trait(&op, Trait::kBroadcasts) &&
      !operand_spelling(op.type, op.input("X")->shape(), op.input("Y")->shape())) {
    return unsupported("its tensors do not fit the runtime's textures");
  }
  return std::nullopt;
}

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

}  // namespace

// Integers have become floats by then, and an op on their bits could not be built again.
bool can_be_lowered(const Op& op) {
  return !op.is(ops::bitwise_and, ops::bitwise_or, ops::bitwise_xor) && !why_beyond_lowering(op);
}

std::optional<Diagnostic> why_illegal(const Op& op, const WriteOptions& options) {
  const bool is_allowed = !registered_type(op, options.allowed_ops).empty();
  if (!op.blocks.empty() || (!op.def && !is_allowed && is_control_flow(op.name())))
    return error("control-flow",
                 cat("the runtime has no loops and no branches; a loop is unrolled only if it is known to end within ",
                     limits::kUnrolledTurns, " turns"));
  if (!op.def) {
    if (is_allowed) return std::nullopt;
    return unsupported("the runtime has no such op").with(remedy::allow_op(op.name()));
  }
  std::optional<Diagnostic> reason = why_not_spelled(op, is_allowed);
  if (!reason || options.has_weights || oversized_tensor(op)) return reason;
  const auto is_unread = [](const Operand& operand) { return operand.value->unread_weight.has_value(); };
  const bool becomes_weights = op.is(ops::shape, ops::range, ops::cumsum, ops::resample) || op.input("Index");
  if (std::ranges::none_of(op.inputs, is_unread) && !becomes_weights) return reason;
  return error("weights-needed", cat(reason->message, "; with the weights it could be rewritten"),
               "Give the weights too.");
}

Status check_inputs(const Graph& graph) {
  if (graph.inputs().empty()) return error("invalid-model", "the model has no input left for Paddle.js to feed");
  if (graph.inputs().size() > 1) return refuse_several_inputs(graph.inputs());
  const Shape shape = with_leading_ones(graph.inputs().front()->shape(), 4);
  if (rank(shape) == 4 && shape[0] == 1 && fits_texture(shape)) return kOk;
  return about_tensor(graph.inputs().front()->name,
                      error("wrong-input-shape", cat("the input is ", shape_text(shape),
                                                     ", and Paddle.js feeds one image that fits a texture")))
      .with({"inputShape", "give a batch of 1"})
      .with(remedy::write_onnx());
}

}  // namespace pdopt::paddlejs
