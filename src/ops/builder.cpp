#include "ops/builder.h"

#include <algorithm>

#include "ops/family.h"
#include "ops/inference.h"

namespace pdopt {

Result<Op*> Builder::try_add(OpSpec spec) {
  const OpDef* def = find_op(spec.type);
  if (!def) return invalid("this op is not known");
  for (const auto& [name, value] : spec.attrs) {
    if (!def->attrs.find(name)) return invalid(cat("it has no attribute ", name));
  }
  TRY(spec.attrs.conform_to(def->attrs));
  spec.spelling = "";
  // The main input goes first, so that equal ops list their inputs alike.
  if (const auto main = std::ranges::find(spec.inputs, SlotName("X"), &Operand::slot);
      main != spec.inputs.end() && main != spec.inputs.begin() && spec.input_list().size() == 1) {
    std::rotate(spec.inputs.begin(), main, main + 1);
  }
  Types types = TRY(infer_types(spec, *def));
  Op* op = graph_.add_op(std::move(spec), def, std::move(types));
  infer_values(*op);
  return op;
}

Op* Builder::add(OpSpec spec) {
  const Word type = spec.name();
  const Result<Op*> added = try_add(std::move(spec));
  if (!added) internal_error(cat("made an invalid ", type, ": ", added.problem().message));
  return *added;
}

Value* Builder::op(OpType type, std::vector<Operand> inputs, Attributes attrs) {
  return add({type, std::move(inputs), std::move(attrs)})->result();
}

Value* Builder::apply(OpType type, Value* x, Attributes attrs) { return op(type, {{"X", x}}, std::move(attrs)); }

Value* Builder::combine(OpType type, Value* x, Value* y) { return op(type, {{"X", x}, {"Y", y}}); }

Value* Builder::full(Shape shape, double value, DType dtype) {
  return op(ops::fill_constant, {},
            {{attr::shape, std::move(shape)}, {attr::value, value}, {attr::dtype, dtype_code(dtype)}});
}

Value* Builder::reshape(Value* x, const Shape& shape) {
  if (x->shape() == shape) return x;
  if (x->data) return weight(x->data->reshaped(shape), x->name);
  // A `shape` attribute cannot ask for a size of 0, and there are no values to keep.
  if (element_count(shape) == 0) return weight(Tensor({x->dtype(), shape}));
  if (x->unread_weight) return graph_.add_unread_weight(*x->unread_weight, {x->dtype(), shape}, x->name);
  const std::optional<Ints> attribute = reshape_attribute(x->shape(), shape);
  if (!attribute) internal_error(cat("cannot reshape ", shape_text(x->shape()), " to ", shape_text(shape)));
  return apply(ops::reshape2, x, {{attr::shape, *attribute}});
}

Value* Builder::cast(Value* x, DType dtype) {
  return x->dtype() == dtype ? x : apply(ops::cast, x, {{attr::out_dtype, dtype_code(dtype)}});
}

Value* Builder::transpose(Value* x, const Ints& order) {
  return std::ranges::is_sorted(order) ? x : apply(ops::transpose2, x, {{attr::order, order}});
}

Value* Builder::scale(Value* x, double factor, double bias) {
  return factor == 1 && bias == 0 ? x : apply(ops::scale, x, {{attr::scale, factor}, {attr::bias, bias}});
}

Value* Builder::slice(Value* x, int64_t axis, int64_t start, int64_t end) {
  if (start == 0 && end == x->shape()[axis]) return x;
  return apply(ops::slice, x, {{attr::axes, Ints{axis}}, {attr::starts, Ints{start}}, {attr::ends, Ints{end}}});
}

Value* Builder::concat(const Values& parts, int64_t axis) {
  if (parts.size() == 1) return parts.front();
  std::vector<Operand> inputs;
  for (Value* part : parts) inputs.push_back({"X", part});
  return op(ops::concat, std::move(inputs), {{attr::axis, axis}});
}

std::optional<Ints> reshape_attribute(const Shape& from, const Shape& to) {
  Ints attribute = to;
  for (size_t axis = 0; axis < to.size(); ++axis) {
    const bool in_place = axis < from.size() && from[axis] == to[axis];
    if (to[axis] <= 0) attribute[axis] = in_place ? 0 : -1;
  }
  if (std::ranges::count(attribute, -1) > 1) return std::nullopt;
  return attribute;
}

}  // namespace pdopt
