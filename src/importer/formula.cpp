#include "importer/formula.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"
#include "ops/family.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

// Nothing unless all inputs are constants, and the results are small or no larger than one of them.
std::optional<Tensors> computed_now(const OpSpec& spec) {
  if (!std::ranges::all_of(spec.inputs,
                           [](const Operand& each) { return each.value->data || each.value->inferred_values; }))
    return std::nullopt;
  int64_t most_bytes = 4096;
  Graph scratch;
  OpSpec copy = spec;
  for (Operand& operand : copy.inputs) {
    const std::optional<Tensor> known = known_values(operand.value);
    if (!known) return std::nullopt;
    operand.value = scratch.add_weight(*known);
    most_bytes = std::max(most_bytes, byte_size(known->type()));
  }
  const Result<Op*> op = Builder(scratch).try_add(std::move(copy));
  if (!op || byte_size((*op)->result()->type) > most_bytes || evaluation_steps(**op) > limits::kUnaskedSteps)
    return std::nullopt;
  std::vector<const Tensor*> inputs;
  for (const Operand& operand : (*op)->inputs) inputs.push_back(&*operand.value->data);
  const Result<Tensors> results = run_op(**op, inputs);
  return results ? std::optional(*results) : std::nullopt;
}

Expr beside(const Term& term, const Term& other) {
  return term.expr ? *term.expr : other.expr->formula().scalar(term.number, other.expr->dtype());
}

Expr combined(OpType type, const Term& a, const Term& b) {
  const Expr left = beside(a, b);
  return left.formula().op(type, {{"X", left.value()}, {"Y", beside(b, a).value()}});
}

bool is_number(const Term& term, double number) { return !term.expr && term.number == number; }

// As the attribute if the list is a constant, and else as the operand that stands for it.
void set_list(OpSpec& spec, AttributeKey<Ints> key, SlotName slot, Expr list) {
  const std::optional<Tensor> known = known_values(list.value());
  known ? spec.attrs.set(key, known->to_ints()) : spec.set_input(slot, list.value());
}

Expr with_shape(OpType type, Expr x, const Terms& shape) {
  OpSpec spec{type, {{"X", x.value()}}};
  set_list(spec, attr::shape, "Shape", x.formula().ints(shape));
  return x.formula().add(std::move(spec)).front();
}

}  // namespace

int64_t Expr::axis(int64_t counted) const {
  const Result<int64_t> found = checked_axis(counted, rank());
  if (!found) formula_->fail(found.problem());
  return found ? *found : 0;
}

int64_t Expr::dim(int64_t counted) const {
  const int64_t index = axis(counted);
  return formula_->has_failed() ? 1 : value_->shape()[index];
}

Expr Expr::size(int64_t counted) const { return sizes(axis(counted), axis(counted) + 1); }

Expr Expr::sizes(int64_t begin, int64_t end) const {
  if (!formula_->require(begin >= 0 && begin <= end && end <= rank(), "its input has too few dimensions")) return *this;
  const Shape dims(value_->shape().begin() + begin, value_->shape().begin() + end);
  if (is_static(dims)) return formula_->constant(Tensor::of_ints(dims));
  return apply(ops::shape, {{attr::dtype, dtype_code(DType::kInt64)}}).slice(0, begin, end);
}

Expr Expr::count() const { return sizes().reduce(ops::reduce_prod, {0}, true); }

Expr Expr::apply(OpType type, Attributes attrs) const { return formula_->op(type, {{"X", value_}}, std::move(attrs)); }

Expr Expr::combine(OpType type, const Term& other) const { return combined(type, *this, other); }

Expr Expr::cast(DType to) const {
  return to == dtype() ? *this : apply(ops::cast, {{attr::out_dtype, dtype_code(to)}});
}

Expr Expr::reduce(OpType type, const Ints& axes, bool keep_dims) const {
  return apply(type, {{attr::dim, axes}, {attr::keep_dim, keep_dims}});
}

Expr Expr::reshape(const Terms& shape) const { return with_shape(ops::reshape2, *this, shape); }

Expr Expr::expand(const Terms& shape) const { return with_shape(ops::expand_v2, *this, shape); }

Expr Expr::flatten(int64_t first, int64_t last) const {
  return apply(ops::flatten_contiguous_range, {{attr::start_axis, first}, {attr::stop_axis, last}});
}

Expr Expr::squeeze(const Ints& axes) const { return axes.empty() ? *this : apply(ops::squeeze2, {{attr::axes, axes}}); }

Expr Expr::unsqueeze(const Ints& axes) const {
  return axes.empty() ? *this : apply(ops::unsqueeze2, {{attr::axes, axes}});
}

Expr Expr::transpose(const Ints& order) const {
  return order == iota(rank()) ? *this : apply(ops::transpose2, {{attr::order, order}});
}

Expr Expr::slice(int64_t along, const Term& start, const Term& end) const {
  OpSpec spec{ops::slice, {{"X", value_}}, {{attr::axes, along}}};
  set_list(spec, attr::starts, "StartsTensor", formula_->ints({start}));
  set_list(spec, attr::ends, "EndsTensor", formula_->ints({end}));
  return formula_->add(std::move(spec)).front();
}

Expr Expr::at(int64_t along, int64_t position) const {
  return apply(
      ops::slice,
      {{attr::axes, along}, {attr::starts, position}, {attr::ends, position + 1}, {attr::decrease_axis, along}});
}

Expr Expr::gather(int64_t along, Expr positions) const {
  return formula_->op(ops::gather, {{"X", value_}, {"Index", positions.value()}}, {{attr::axis, along}});
}

Expr operator+(const Term& a, const Term& b) {
  return is_number(b, 0) ? *a.expr : combined(ops::elementwise_add, a, b);
}
Expr operator-(const Term& a, const Term& b) {
  return is_number(b, 0) ? *a.expr : combined(ops::elementwise_sub, a, b);
}
Expr operator*(const Term& a, const Term& b) {
  return is_number(b, 1) ? *a.expr : combined(ops::elementwise_mul, a, b);
}
Expr operator/(const Term& a, const Term& b) {
  return is_number(b, 1) ? *a.expr : combined(ops::elementwise_div, a, b);
}
Expr operator<(const Term& a, const Term& b) { return combined(ops::less_than, a, b); }
Expr operator<=(const Term& a, const Term& b) { return combined(ops::less_equal, a, b); }
Expr operator&(const Term& a, const Term& b) { return combined(ops::logical_and, a, b); }
Expr is_equal(const Term& a, const Term& b) { return combined(ops::equal, a, b); }
Expr least(const Term& a, const Term& b) { return combined(ops::elementwise_min, a, b); }
Expr greatest(const Term& a, const Term& b) { return combined(ops::elementwise_max, a, b); }

Expr choose(Expr condition, const Term& if_true, const Term& if_false) {
  return condition.formula().op(ops::where, {{"Condition", condition.value()},
                                             {"X", beside(if_true, if_false).value()},
                                             {"Y", beside(if_false, if_true).value()}});
}

Expr join(const Exprs& parts, int64_t axis) {
  if (parts.size() == 1) return parts.front();
  std::vector<Operand> inputs;
  for (const Expr part : parts) inputs.push_back({"X", part.value()});
  return parts.front().formula().op(ops::concat, std::move(inputs), {{attr::axis, axis}});
}

Expr count_up(Expr count) {
  return count.formula().op(ops::range, {{"End", count.value()}}, {{attr::dtype, dtype_code(DType::kInt64)}});
}

Exprs Formula::add(OpSpec spec, size_t results) {
  Exprs made;
  if (const std::optional<Tensors> known = has_failed() ? std::nullopt : computed_now(spec)) {
    for (const Tensor& tensor : *known) made.push_back(constant(tensor));
  } else if (!has_failed()) {
    const Result<Op*> added = builder_.try_add(std::move(spec));
    if (!added) fail(added.problem());
    for (Value* result : added ? (*added)->results : Values()) {
      if (const Status fits = check_shape_limits(result->shape()); !fits) fail(fits.problem());
      made.push_back(of(result));
    }
  }
  while (made.size() < results) made.push_back(fail("it has too few results"));
  return made;
}

Expr Formula::op(OpType type, std::vector<Operand> inputs, Attributes attrs) {
  return add({type, std::move(inputs), std::move(attrs)}).front();
}

Expr Formula::constant(const Tensor& values) { return of(constants_.emplace_back(builder_.weight(values))); }

Expr Formula::scalar(double value, DType dtype) { return constant(Tensor::filled({dtype, {}}, value)); }

Expr Formula::floats(const Floats& values) {
  return constant(Tensor::of_floats({std::ssize(values)}, std::vector<float>(values.begin(), values.end())));
}

Expr Formula::ints(const Terms& terms) {
  Exprs parts;
  Ints numbers;
  for (const Term& term : terms) {
    const std::optional<Tensor> known =
        term.expr ? known_values(term.expr->value()) : Tensor::filled({DType::kInt64, {}}, term.number);
    if (known) {
      for (const int64_t number : known->to_ints()) numbers.push_back(std::max(number, kFirstSymbol + 1));
      continue;
    }
    if (!numbers.empty()) parts.push_back(constant(Tensor::of_ints(std::exchange(numbers, {}))));
    const Expr list = term.expr->cast(DType::kInt64);
    parts.push_back(list.rank() == 1 ? list : list.flatten());
  }
  if (!numbers.empty() || parts.empty()) parts.push_back(constant(Tensor::of_ints(numbers)));
  return join(parts, 0);
}

Expr Formula::fail(const Diagnostic& problem) {
  if (!problem_) problem_ = problem;
  return scalar(0, DType::kFloat32);
}

Expr Formula::fail(std::string_view why) { return fail(invalid(why)); }

bool Formula::require(bool holds, std::string_view why) {
  if (!holds) fail(why);
  return !has_failed();
}

Result<Values> Formula::finish(const Exprs& results) {
  if (problem_) return *problem_;
  Values values;
  for (const Expr result : results) values.push_back(result.value());
  for (Value* each : constants_) {
    if (each->uses.empty() && std::ranges::count(values, each) == 0) each->data.reset();
  }
  return values;
}

}  // namespace pdopt
