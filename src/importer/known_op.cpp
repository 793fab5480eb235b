#include "importer/known_op.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "importer/expansion.h"
#include "importer/spelling.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

// Reads an attribute and removes it. A null is as good as none.
template <typename T>
Result<T> take(OpSpec& spec, Word name, T fallback) {
  const Attribute* found = spec.attrs.find(name);
  if (!found) return fallback;
  const bool fits = found->converted_like(fallback) || *found == RawJson{"null"};
  if (!fits) return mistyped_attribute(name, *found, fallback);
  T value = spec.attrs.get_or(name, std::move(fallback));
  spec.attrs.erase(name);
  return value;
}

Result<Value*> required(const OpSpec& spec, SlotName slot) {
  if (Value* value = spec.input(slot)) return value;
  return invalid(cat("it has no input ", slot));
}

// A tensor may be filled with NaN. In any other attribute it makes the whole answer NaN.
bool is_misplaced_nan(Word name, const Attribute& value) {
  if (const auto* number = value.get_if<double>())
    return std::isnan(*number) && name != attr::value && name != attr::pad_value;
  const auto* numbers = value.get_if<Floats>();
  return numbers && std::ranges::any_of(*numbers, [](double each) { return std::isnan(each); });
}

// Sets aside the attributes that the op's definition does not have, and adds it.
Result<Values> add_plain(Builder& builder, OpSpec spec) {
  const OpDef* def = find_op(spec.type);
  for (const auto& [name, value] : spec.attrs) {
    if (!def->attrs.find(name)) {
      spec.unknown_attrs.add(name, value);
    } else if (is_misplaced_nan(name, value)) {
      return error("invalid-attribute", cat("its attribute ", name, " is NaN"));
    }
  }
  for (const auto& [name, value] : spec.unknown_attrs) spec.attrs.erase(name);
  return TRY(builder.try_add(std::move(spec)))->results;
}

Result<Value*> add_one(Builder& builder, OpSpec spec) { return TRY(add_plain(builder, std::move(spec))).front(); }

Result<Value*> try_reshape(Builder& builder, Value* x, const Ints& attribute) {
  Value* reshaped = TRY(add_one(builder, {ops::reshape2, {{"X", x}}, {{"shape", attribute}}}));
  if (reshaped->shape() == x->shape()) return x;
  return x->is_weight() ? builder.reshape(x, reshaped->shape()) : reshaped;
}

// Keeps the first `kept` dimensions of x, and follows them with `rest`.
Result<Value*> reshape_tail(Builder& builder, Value* x, int64_t kept, const Ints& rest) {
  Ints attribute(kept, 0);
  attribute.insert(attribute.end(), rest.begin(), rest.end());
  return try_reshape(builder, x, attribute);
}

// Paddle lines the operand of lower rank up with `axis` of the other; NumPy lines it up with the end.
Result<Values> broadcast_along_axis(Builder& builder, OpSpec spec) {
  const auto axis = TRY(take<int64_t>(spec, "axis", -1));
  Value* x = TRY(required(spec, "X"));
  Value* y = TRY(required(spec, "Y"));
  Value* lower = y->rank() <= x->rank() ? y : x;
  const int64_t spare = std::abs(x->rank() - y->rank());
  if (axis < -1 || axis > std::max(x->rank(), y->rank())) return invalid(cat("its axis cannot be ", axis));
  if (axis != -1 && axis != spare && element_count(lower->shape()) != 1) {
    // Past the end, old versions of Paddle allowed dimensions of 1.
    const int64_t kept = lower->rank() - std::max<int64_t>(axis - spare, 0);
    spec.set_input(lower == y ? SlotName("Y") : "X",
                   TRY(reshape_tail(builder, lower, kept, Ints(std::max<int64_t>(spare - axis, 0), 1))));
  }
  return add_plain(builder, std::move(spec));
}

Result<Values> prelu(Builder& builder, OpSpec spec) {
  const bool channels_last = has_channels_last(TRY(take<std::string>(spec, "data_format", "")));
  const auto mode = TRY(take<std::string>(spec, "mode", "all"));
  Value* x = TRY(required(spec, "X"));
  Value* alpha = TRY(required(spec, "Alpha"));
  if (mode != "element") {
    const bool per_channel = mode == "channel" && !channels_last && x->rank() > 2;
    alpha = TRY(try_reshape(builder, alpha, with_dim(Ints(per_channel ? x->rank() - 1 : 1, 1), 0, -1)));
  }
  spec.inputs = {{"X", x}, {"Y", alpha}};
  return add_plain(builder, std::move(spec));
}

// Both `mul` and `fc` first flatten X after its leading `kept` dimensions.
Result<Values> flattened_product(Builder& builder, OpSpec spec) {
  const auto runtime_kept = TRY(take<int64_t>(spec, "x_num_col_dims", 1));
  const auto kept = TRY(take<int64_t>(spec, "in_num_col_dims", runtime_kept));
  const auto y_kept = TRY(take<int64_t>(spec, "y_num_col_dims", 1));
  const auto activation = TRY(take<std::string>(spec, "activation_type", ""));
  Value* x = TRY(required(spec, "X"));
  Value* w = TRY(required(spec, spec.input("W") ? SlotName("W") : "Y"));
  if (kept < 0 || kept > x->rank() || y_kept < 1 || y_kept >= w->rank() || element_count(w->shape()) <= 0 ||
      (!activation.empty() && activation != "relu")) {
    return invalid(cat("cannot multiply ", shape_text(x->shape()), " by ", shape_text(w->shape()), " in this way"));
  }
  // The result ends in the rest of the weight's axes. Leading ones among those are how Paddle.js records a matrix.
  const Shape columns = without_leading_ones({w->shape().begin() + y_kept, w->shape().end()});
  w = TRY(try_reshape(builder, w, {element_count(w->shape(), 0, y_kept), -1}));
  x = TRY(reshape_tail(builder, x, kept, {w->shape()[0]}));
  Value* bias = spec.input("Bias");
  spec.type = bias ? ops::fc : ops::matmul_v2;
  spec.inputs = {{"X", x}, {bias ? SlotName("W") : "Y", w}};
  if (bias) spec.set_input("Bias", TRY(try_reshape(builder, bias, {-1})));
  Value* product = TRY(add_one(builder, std::move(spec)));
  if (columns.size() > 1) product = TRY(reshape_tail(builder, product, kept, columns));
  return Values{activation.empty() ? product : builder.apply(ops::relu, product)};
}

Result<Values> matmul(Builder& builder, OpSpec spec) {
  const double alpha = TRY(take(spec, "alpha", 1.0));
  if (TRY(take<int64_t>(spec, "head_number", 1)) != 1) return invalid("head_number is not supported");
  spec.attrs.rename("transpose_X", "trans_x");
  spec.attrs.rename("transpose_Y", "trans_y");
  return Values{builder.scale(TRY(add_one(builder, std::move(spec))), alpha)};
}

Result<Values> with_channels_first(Builder& builder, OpSpec spec) {
  Value* x = TRY(required(spec, "X"));
  if (!has_channels_last(TRY(take<std::string>(spec, "data_format", ""))) || x->rank() < 3)
    return add_plain(builder, std::move(spec));
  Ints to_first = iota(x->rank());
  Ints to_last = to_first;
  std::rotate(to_first.begin() + 1, to_first.end() - 1, to_first.end());
  std::rotate(to_last.begin() + 1, to_last.begin() + 2, to_last.end());
  spec.set_input("X", builder.transpose(x, to_first));
  return Values{builder.transpose(TRY(add_one(builder, std::move(spec))), to_last)};
}

// oneDNN and Paddle-Lite fuse a sum and an activation onto a convolution.
Result<Values> fused_convolution(Builder& builder, OpSpec spec) {
  auto name = TRY(take<std::string>(spec, "fuse_activation", ""));
  double alpha = TRY(take(spec, "fuse_alpha", 0.0));
  const double beta = TRY(take(spec, "fuse_beta", 0.0));
  const double bound = TRY(take(spec, "fuse_brelu_threshold", 6.0));
  if (TRY(take(spec, "fuse_relu", false))) name = "relu";
  if (TRY(take(spec, "fuse_brelu", false))) std::tie(name, alpha) = std::pair("relu6", bound);
  Value* residual = TRY(take(spec, "fuse_residual_connection", false)) ? TRY(required(spec, "ResidualData")) : nullptr;
  spec.set_input("ResidualData", nullptr);
  if (Value* bias = spec.input("Bias")) spec.set_input("Bias", TRY(try_reshape(builder, bias, {-1})));
  Value* result = TRY(with_channels_first(builder, std::move(spec))).front();
  if (residual) result = TRY(add_one(builder, {ops::elementwise_add, {{"X", result}, {"Y", residual}}}));
  if (name.empty()) return Values{result};
  const OpDef* def = find_op_named(Word::of(name.starts_with("gelu") ? "gelu" : name));
  if (!def || !overlap(def->traits, Trait::kPointwise))
    return invalid(cat("the fused activation ", quoted(name), " is not supported"));
  OpSpec activation{def->type, {{"X", result}}};
  if (activation.is(ops::gelu)) activation.attrs = {{attr::approximate, name == "gelu_tanh"}};
  if (activation.is(ops::leaky_relu)) activation.attrs = {{attr::alpha, alpha}};
  if (activation.is(ops::clip)) activation.attrs = {{attr::min, alpha}, {attr::max, beta}};
  if (activation.is(ops::hard_sigmoid)) activation.attrs = {{attr::slope, alpha}, {attr::offset, beta}};
  if (activation.is(ops::swish) && alpha != 0) activation.attrs = {{attr::beta, alpha}};
  if (activation.is(ops::relu6, ops::mish) && alpha != 0) activation.attrs = {{attr::threshold, alpha}};
  return add_plain(builder, std::move(activation));
}

// Paddle converts first, and then sums.
Result<Values> reduction(Builder& builder, OpSpec spec) {
  const auto code = TRY(take<int64_t>(spec, "out_dtype", -1));
  Value* x = TRY(required(spec, "X"));
  if (code >= 0 && spec.type == ops::reduce_sum && code != dtype_code(x->dtype())) {
    spec.set_input("X", TRY(add_one(builder, {ops::cast, {{"X", x}}, {{attr::out_dtype, code}}})));
  }
  return add_plain(builder, std::move(spec));
}

Result<Values> expanded(Builder& builder, const ExpansionDef& def, OpSpec spec) {
  const size_t first_new = builder.graph().op_id_limit();
  Expansion expansion(builder, std::move(spec));
  Values results = TRY(expansion.finish(def.expand(expansion)));
  if (expansion.attributes_left().empty()) return results;
  // Attributes that we do not know stay with the last step, or with one that is added to carry them.
  if (!results[0]->producer || results[0]->producer->id < first_new)
    results[0] = builder.apply(ops::assign, results[0]);
  results[0]->producer->unknown_attrs = expansion.attributes_left();
  return results;
}

}  // namespace

Result<Values> add_known_op(Builder& builder, OpSpec spec) {
  if (const ExpansionDef* def = find_expansion(spec.spelling)) return expanded(builder, *def, std::move(spec));
  if (spec.type == ops::fc) return flattened_product(builder, std::move(spec));
  if (spec.type == ops::matmul_v2) return matmul(builder, std::move(spec));
  if (spec.type == ops::prelu) return prelu(builder, std::move(spec));
  if (has_trait(spec.type, Trait::kBroadcasts)) return broadcast_along_axis(builder, std::move(spec));
  if (has_trait(spec.type, Trait::kConvolves)) return fused_convolution(builder, std::move(spec));
  if (has_trait(spec.type, Trait::kReduces)) return reduction(builder, std::move(spec));
  return has_trait(spec.type, Trait::kHasChannels) ? with_channels_first(builder, std::move(spec))
                                                   : add_plain(builder, std::move(spec));
}

}  // namespace pdopt
