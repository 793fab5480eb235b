#include "sizes/fixed_sizes.h"

#include <algorithm>

#include "ops/blocks.h"
#include "ops/geometry.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

// The two readings share the names of the file's tensors. A name may stand for several, as Paddle works in place.
class Counterparts {
 public:
  Counterparts(const Graph& own, const Graph& other) : own_(by_name(own)), other_(by_name(other)) {}

  // Null if the other reading has no such tensor, or one of another rank.
  const Value* of(const Value* value) const {
    const std::vector<const Value*>& own = own_.get(value->name);
    const std::vector<const Value*>& others = other_.get(value->name);
    if (value->name.empty() || others.empty()) return nullptr;
    const size_t place = std::ranges::find(own, value) - own.begin();
    const Value* found = own.size() == others.size() && place < own.size() ? others[place] : others.back();
    return found->rank() == value->rank() ? found : nullptr;
  }

 private:
  using Tensors = ByName<std::vector<const Value*>>;

  static Tensors by_name(const Graph& graph) {
    Tensors tensors;
    for (const Value* input : graph.inputs()) tensors[input->name].push_back(input);
    for (const Op* op : nested_ops(graph)) {
      for (const Value* result : op->results) {
        if (!result->name.empty()) tensors[result->name].push_back(result);
      }
    }
    return tensors;
  }

  Tensors own_;
  Tensors other_;
};

// A tensor's shape in both readings.
struct TwoShapes {
  const Shape& here;
  const Shape& there;

  bool changes(int64_t axis) const { return !may_equal(here[axis], there[axis]); }
  bool stays(int64_t axis) const { return is_known(here[axis]) && here[axis] == there[axis]; }
  Ints changing_axes() const {
    Ints axes = iota(rank(here));
    std::erase_if(axes, [&](int64_t axis) { return !changes(axis); });
    return axes;
  }
};

// One op of the file, which may be several ops of the graph.
struct Step {
  const Op& op;    // The last of them.
  const Op* twin;  // The same in the other reading, if it is of the same type there.
  TwoShapes input;
  TwoShapes result;

  // Otherwise the model has computed them from its input.
  bool has_constant_attributes() const {
    const auto is_computed = [&](const Operand& operand) {
      return is_attribute_operand(*op.def, operand.slot) && !operand.value->is_weight();
    };
    if (!twin) return true;
    if (std::ranges::none_of(op.inputs, is_computed)) return op.attrs == twin->attrs;
    const Result<Attributes> own = resolved_attributes(op, *op.def);
    const Result<Attributes> other = resolved_attributes(*twin, *twin->def);
    return own && other && *own == *other;
  }
};

// These choose a number of positions along each axis.
bool picks_positions(const Op& op) {
  return has_trait(&op, Trait::kResizes | Trait::kTransposed) ||
         op.is(ops::resample, ops::grid_sampler, ops::gather, ops::slice);
}

// A factor below 1, or a stride, may round two sizes to the same one.
bool may_round(const Step& step) {
  const Attributes& attrs = step.op.attrs;
  if (step.op.is(ops::slice))
    return std::ranges::any_of(attrs[attr::strides], [](int64_t each) { return std::abs(each) > 1; });
  return step.twin && attrs == step.twin->attrs && !attrs.get_or(attr::scales, Floats()).empty() &&
         attrs[attr::size].empty();
}

bool keeps_old_size(const Step& step) {
  const auto& [op, twin, input, result] = step;
  if (!picks_positions(op) || input.here.size() != result.here.size() || may_round(step)) return false;
  // Taking one position, such as a class token, means the same at any size.
  return std::ranges::any_of(input.changing_axes(),
                             [&](int64_t axis) { return result.stays(axis) && result.here[axis] > 1; });
}

// A constant size before or after the -1 has to be made of dimensions that did not change.
bool regroups_by_old_size(const Step& step, bool batch_changes) {
  const auto& [op, twin, input, result] = step;
  if (!op.is(ops::reshape2) || !is_static(input.here) || !is_static(result.here) || !step.has_constant_attributes())
    return false;
  Shape from = input.here;
  Shape to = result.here;
  Ints sources = input.changing_axes();
  Ints takers = result.changing_axes();
  for (const int64_t axis : input.changing_axes()) {
    const bool is_copied = axis < rank(to) && from[axis] == to[axis] && input.there[axis] == result.there[axis];
    if (!is_copied) continue;
    from[axis] = to[axis] = 1;
    std::erase(sources, axis);
    std::erase(takers, axis);
  }
  if (sources.empty() || element_count(to) == 0) return false;
  if (takers.empty() || (batch_changes && sources.front() == 0 && takers.front() != 0)) return true;
  return element_count(from, 0, sources.front()) % element_count(to, 0, takers.front()) != 0 ||
         element_count(from, sources.back() + 1, rank(from)) % element_count(to, takers.back() + 1, rank(to)) != 0;
}

// A window as large as its input stands for a global pool, and no longer covers an input that has grown.
bool pools_old_size(const Step& step) {
  const auto& [op, twin, input, result] = step;
  if (!op.is(ops::pool2d) || op.attrs[attr::global_pooling] || op.attrs[attr::adaptive] || rank(input.here) != 4)
    return false;
  const Ints& window = op.attrs[attr::ksize];
  return std::ranges::any_of(input.changing_axes(), [&](int64_t axis) {
    return axis >= 2 && result.here[axis] == 1 && window[axis - 2] == input.here[axis] &&
           input.there[axis] > input.here[axis] && step.has_constant_attributes();
  });
}

const Value* named_input(const Op& op) {
  const Value* value = op.input();
  while (value && value->name.empty() && value->producer) value = value->producer->input();
  return value;
}

// An op that does nothing at one size is not in that graph, so each reading is searched in turn.
std::optional<Diagnostic> search(const Graph& graph, const Graph& other, bool is_original) {
  const Counterparts counterparts(graph, other);
  bool batch_changes = false;
  bool sides_change = false;
  for (const Value* input : graph.inputs()) {
    const Value* there = counterparts.of(input);
    for (const int64_t axis : there ? TwoShapes{input->shape(), there->shape()}.changing_axes() : Ints())
      (axis == 0 ? batch_changes : sides_change) = true;
  }
  for (const Op* op : nested_ops(graph)) {
    const Value* input = named_input(*op);
    const Value* input_there = input ? counterparts.of(input) : nullptr;
    if (!input_there || op->results.empty() || op->result()->name.empty()) continue;
    const TwoShapes inputs{input->shape(), input_there->shape()};
    if (inputs.changing_axes().empty()) continue;
    const auto refusal = [&](std::string_view why) {
      return in_op(op->name(), op->result()->name, cannot_change_input_shape(why));
    };
    if (!op->def && sides_change)
      return refusal("this op is not known, and may hold only for the size that the file has");
    const Value* result_there = counterparts.of(op->result());
    if (!result_there && input->shape() != op->result()->shape()) result_there = input_there;
    if (!op->def || !result_there || result_there->rank() != op->result()->rank()) continue;
    const Op* twin = result_there != input_there ? result_there->producer : nullptr;
    const Step step{
        *op, twin && twin->type == op->type ? twin : nullptr, inputs, {op->result()->shape(), result_there->shape()}};
    if (keeps_old_size(step) || regroups_by_old_size(step, batch_changes) || (is_original && pools_old_size(step))) {
      const TwoShapes sizes = is_original ? inputs : TwoShapes{inputs.there, inputs.here};
      return refusal(cat("its sizes are constants that were written for ", shape_text(sizes.here),
                         ", and it would now be given ", shape_text(sizes.there)));
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Diagnostic> find_fixed_size(const Graph& original, const Graph& resized) {
  std::optional<Diagnostic> found = search(original, resized, true);
  return found ? found : search(resized, original, false);
}

Diagnostic cannot_change_input_shape(std::string_view why) {
  return error(
      "cannot-change-input-shape", why,
      "Start from the model that this one was made from, or export it again with that size or with open sizes.");
}

}  // namespace pdopt
