#include "importer/expansions.h"

#include <algorithm>
#include <array>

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

Result<Value*> required(const OpSpec& spec, Word slot) {
  if (Value* value = spec.input(slot)) return value;
  return invalid(cat("it has no input ", slot));
}

// Sets aside the attributes that the op's definition does not have, and adds it.
Result<Values> add_plain(Builder& builder, OpSpec spec) {
  const OpDef* def = find_op(spec.type);
  for (const auto& [name, value] : spec.attrs) {
    if (!def->attrs.find(name)) spec.unknown_attrs.add(name, value);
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
    spec.set_input(lower == y ? "Y" : "X",
                   TRY(reshape_tail(builder, lower, kept, Ints(std::max<int64_t>(spare - axis, 0), 1))));
  }
  return add_plain(builder, std::move(spec));
}

Result<Values> prelu(Builder& builder, OpSpec spec, bool channels_last) {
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
  Value* w = TRY(required(spec, spec.type == ops::fc ? "W" : "Y"));
  if (kept < 0 || kept > x->rank() || y_kept < 1 || y_kept >= w->rank() || element_count(w->shape()) <= 0 ||
      (!activation.empty() && activation != "relu")) {
    return invalid(cat("cannot multiply ", shape_text(x->shape()), " by ", shape_text(w->shape()), " in this way"));
  }
  w = TRY(try_reshape(builder, w, {element_count(w->shape(), 0, y_kept), -1}));
  x = TRY(reshape_tail(builder, x, kept, {w->shape()[0]}));
  Value* bias = spec.input("Bias");
  spec.type = bias ? ops::fc : ops::matmul_v2;
  spec.inputs = {{"X", x}, {bias ? "W" : "Y", w}};
  if (bias) spec.set_input("Bias", TRY(try_reshape(builder, bias, {-1})));
  Value* product = TRY(add_one(builder, std::move(spec)));
  return Values{activation.empty() ? product : builder.apply(ops::relu, product)};
}

Result<Values> matmul(Builder& builder, OpSpec spec) {
  const double alpha = TRY(take(spec, "alpha", 1.0));
  spec.attrs.rename("transpose_X", "trans_x");
  spec.attrs.rename("transpose_Y", "trans_y");
  return Values{builder.scale(TRY(add_one(builder, std::move(spec))), alpha)};
}

Result<Values> dropout(Builder& builder, OpSpec spec) {
  const double dropped = TRY(take(spec, "dropout_prob", 0.5));
  const bool scales =
      TRY(take<std::string>(spec, "dropout_implementation", "downgrade_in_infer")) == "downgrade_in_infer";
  spec.type = ops::scale;
  spec.attrs.set("scale", scales ? 1 - dropped : 1.0);
  return add_plain(builder, std::move(spec));
}

// pad2d lists [top, bottom, left, right], and pad3d [left, right, top, bottom, front, back].
Result<Values> pad_sides(Builder& builder, OpSpec spec) {
  const int64_t dims = TRY(required(spec, "X"))->rank();
  Ints sides = TRY(take(spec, "paddings", Ints{}));
  if (const Value* given = spec.input("Paddings"); given && given->data) {
    sides = given->data->to_ints();
    spec.set_input("Paddings", nullptr);
  }
  if (sides.size() != (spec.spelling == "pad3d" ? 6 : 4)) return invalid(cat("paddings cannot be ", sides));
  if (spec.spelling == "pad3d") sides = {sides[4], sides[5], sides[2], sides[3], sides[0], sides[1]};
  if (TRY(take<std::string>(spec, "data_format", "")).ends_with('C')) sides.insert(sides.end(), {0, 0});
  while (std::ssize(sides) > 2 * dims && sides.front() == 0) sides.erase(sides.begin());
  if (std::ssize(sides) < 2 * dims) sides.insert(sides.begin(), 2 * dims - std::ssize(sides), 0);
  if (spec.attrs.get_or("mode", std::string()) == "edge") spec.attrs.set("mode", "replicate");
  spec.type = ops::pad;
  spec.attrs.set("paddings", sides);
  spec.attrs.rename("value", "pad_value");
  return add_plain(builder, std::move(spec));
}

Result<Values> assign_value(Builder& builder, OpSpec spec) {
  const TensorType type{TRY(checked_dtype(TRY(take<int64_t>(spec, "dtype", 5)))), TRY(take(spec, "shape", Ints{}))};
  for (const auto& [name, listed] : spec.attrs) {
    const Floats values = name.ends_with("values") ? spec.attrs.get_or(name, Floats{}) : Floats{};
    if (values.empty() || std::ssize(values) != element_count(type.shape)) continue;
    Tensor tensor(type);
    const Ints* exact = listed.get_if<Ints>();
    for (int64_t i = 0; i < tensor.size(); ++i) exact ? tensor.set_int(i, (*exact)[i]) : tensor.set(i, values[i]);
    return Values{builder.weight(tensor)};
  }
  return invalid("its values do not fill its shape");
}

Result<Values> sum_all(Builder& builder, OpSpec spec) {
  Value* total = TRY(required(spec, "X"));
  const Values terms = spec.input_list();
  for (Value* term : std::span(terms).subspan(1)) {
    total = TRY(add_one(builder, {ops::elementwise_add, {{"X", total}, {"Y", term}}}));
  }
  return Values{total};
}

Result<Values> unstack(Builder& builder, OpSpec spec) {
  constexpr int64_t kMostParts = 4096;
  Value* x = TRY(required(spec, "X"));
  const int64_t axis = TRY(checked_axis(TRY(take<int64_t>(spec, "axis", 0)), x->rank()));
  const int64_t count = is_known(x->shape()[axis]) ? x->shape()[axis] : TRY(take<int64_t>(spec, "num", 0));
  if (count < 1 || count > kMostParts) return invalid(cat("it cannot give ", count, " results"));
  Values parts;
  for (int64_t i = 0; i < count; ++i) {
    parts.push_back(TRY(add_one(
        builder, {ops::slice, {{"X", x}}, {{"axes", axis}, {"starts", i}, {"ends", i + 1}, {"decrease_axis", axis}}})));
  }
  return parts;
}

Result<Values> flip(Builder& builder, OpSpec spec) {
  const Ints axes = TRY(take(spec, "axis", Ints{}));
  const auto each = [&](int64_t value) { return Ints(axes.size(), value); };
  return add_plain(builder, {ops::slice,
                             spec.inputs,
                             {{"axes", axes}, {"starts", each(-1)}, {"ends", each(INT32_MIN)}, {"strides", each(-1)}}});
}

Result<Values> expand_as(Builder& builder, OpSpec spec) {
  OpSpec expand{
      ops::expand_v2, {{"X", TRY(required(spec, "X"))}}, {{"shape", TRY(take(spec, "target_shape", Ints{}))}}};
  if (Value* like = spec.input("Y")) expand.set_input("Shape", builder.apply(ops::shape, like));
  return add_plain(builder, std::move(expand));
}

Result<Values> affine_channel(Builder& builder, OpSpec spec) {
  const Attributes along{{"axis", TRY(take<std::string>(spec, "data_format", "")) == "NHWC" ? -1 : 1}};
  Value* x = TRY(required(spec, "X"));
  x = TRY(
      broadcast_along_axis(builder, {ops::elementwise_mul, {{"X", x}, {"Y", TRY(required(spec, "Scale"))}}, along}))[0];
  return broadcast_along_axis(builder, {ops::elementwise_add, {{"X", x}, {"Y", TRY(required(spec, "Bias"))}}, along});
}

struct Expansion {
  Word type;
  Result<Values> (*add)(Builder&, OpSpec);
};

constexpr std::array kExpansions = std::to_array<Expansion>({
    {"affine_channel", affine_channel},
    {"assign_value", assign_value},
    {"dropout", dropout},
    {"expand_as_v2", expand_as},
    {"flip", flip},
    {"fc", flattened_product},
    {"matmul_v2", matmul},
    {"mul", flattened_product},
    {"pad2d", pad_sides},
    {"pad3d", pad_sides},
    {"sum", sum_all},
    {"unstack", unstack},
});

const Expansion* find_expansion(Word type) {
  const auto found = std::ranges::find(kExpansions, type, &Expansion::type);
  return found == kExpansions.end() ? nullptr : &*found;
}

Result<Values> with_channels_first(Builder& builder, OpSpec spec) {
  Value* x = TRY(required(spec, "X"));
  if (x->rank() < 3) return add_plain(builder, std::move(spec));
  Ints to_first = iota(x->rank());
  Ints to_last = to_first;
  std::rotate(to_first.begin() + 1, to_first.end() - 1, to_first.end());
  std::rotate(to_last.begin() + 1, to_last.begin() + 2, to_last.end());
  spec.set_input("X", builder.transpose(x, to_first));
  return Values{builder.transpose(TRY(add_one(builder, std::move(spec))), to_last)};
}

}  // namespace

bool has_expansion(Word type) { return find_expansion(type) != nullptr; }

Result<Values> add_expanded(Builder& builder, OpSpec spec) {
  if (const Expansion* expansion = find_expansion(spec.spelling)) return expansion->add(builder, std::move(spec));
  if (TRY(take(spec, "fuse_relu", false)))
    return Values{builder.apply(ops::relu, TRY(add_expanded(builder, std::move(spec)))[0])};

  const bool channels_last = is_one_of(TRY(take<std::string>(spec, "data_format", "")), "NHWC NLC NDHWC");
  if (spec.type == ops::prelu) return prelu(builder, std::move(spec), channels_last);
  if (has_trait(spec.type, Trait::kBroadcasts)) return broadcast_along_axis(builder, std::move(spec));
  if (Value* bias = spec.input("Bias"); bias && has_trait(spec.type, Trait::kConvolves)) {
    spec.set_input("Bias", TRY(try_reshape(builder, bias, {-1})));
  }

  return channels_last && has_trait(spec.type, Trait::kHasChannels) ? with_channels_first(builder, std::move(spec))
                                                                    : add_plain(builder, std::move(spec));
}

}  // namespace pdopt
