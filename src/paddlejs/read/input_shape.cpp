#include "paddlejs/read/input_shape.h"

#include <algorithm>

#include "importer/spelling.h"
#include "ops/op_def.h"
#include "paddlejs/format/stamp.h"
#include "paddlejs/format/unfuse.h"

namespace pdopt::paddlejs {
namespace {

std::optional<Shape> shape_of_first(const Document& document, std::span<const Name> names) {
  const Var* var = names.empty() ? nullptr : document.find_var(names.front());
  if (!var || !is_static(var->shape) || !check_shape_limits(var->shape)) return std::nullopt;
  return var->shape;
}

std::optional<Shape> shape_before_convolution(const Document& document, const OpDesc& conv, Shape shape) {
  const Shape filter = shape_of_first(document, tensors_in(conv.inputs, "Filter")).value_or(Shape{});
  const Ints strides = conv.attrs.get_or("strides", Ints{1, 1});
  const Ints dilations = conv.attrs.get_or("dilations", Ints{1, 1});
  const Ints paddings = conv.attrs.get_or("paddings", Ints{0, 0});
  const int64_t groups = conv.attrs.get_or<int64_t>("groups", 1);
  for (const Ints& numbers : {strides, dilations, paddings, Ints{groups, groups}}) {
    if (numbers.size() < 2 || std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > INT16_MAX)
      return std::nullopt;
  }
  if (rank(filter) != 4 || rank(shape) != 4) return std::nullopt;
  shape[1] = filter[1] * groups;
  for (const size_t side : {0, 1}) {
    const int64_t padding = paddings.size() == 4 ? paddings[2 * side] + paddings[2 * side + 1] : 2 * paddings[side];
    const int64_t smallest =
        (shape[2 + side] - 1) * strides[side] + (filter[2 + side] - 1) * dilations[side] + 1 - padding;
    // Of the sizes that fit, people choose the multiple of the stride.
    const int64_t stride = std::max<int64_t>(strides[side], 1);
    const bool same = conv.attrs.get_or("padding_algorithm", std::string()) == "SAME";
    shape[2 + side] = same ? shape[2 + side] * stride : (smallest + stride - 1) / stride * stride;
  }
  return shape;
}

}  // namespace

bool omits_batch(const Document& document, Name input) {
  const auto conv = std::ranges::find_if(
      document.ops, [](const RuntimeOp& op) { return canonical_type(op.type) == name_of(ops::conv2d); });
  if (conv != document.ops.end() && !document.other_keys.find(kStampKey)) {
    if (const std::optional<Shape> shape = shape_of_first(document, result_names(*conv))) return rank(*shape) < 4;
  }
  const Var* var = document.find_var(input);
  return !document.feed_shape && var && rank(var->shape) < 4;
}

std::optional<Shape> declared_input_shape(const Document& document, Name input) {
  const Var* var = document.find_var(input);
  if (!var || var->shape.empty()) return document.feed_shape;
  return omits_batch(document, input) && rank(var->shape) < 4 ? with_leading_ones(var->shape, rank(var->shape) + 1)
                                                              : var->shape;
}

std::optional<Shape> likely_input_shape(const Document& document, Name input) {
  for (const RuntimeOp& op : document.ops) {
    const auto reads_input = [&](const Slot& slot) { return std::ranges::count(slot.tensors, input) > 0; };
    if (std::ranges::none_of(op.inputs, reads_input)) continue;
    const Result<UnfusedOp> unfused = unfuse(op);
    const OpDef* def = unfused ? find_op_named(canonical_type(unfused->op.type)) : nullptr;
    const std::optional<Shape> result = def ? shape_of_first(document, result_names(unfused->op)) : std::nullopt;
    if (!result) continue;
    const Shape image = with_leading_ones(*result, 4);
    if (def->type == ops::conv2d) return shape_before_convolution(document, unfused->op, image);
    if (overlap(def->traits, Trait::kPointwise | Trait::kBroadcasts) || def->type == ops::batch_norm) return image;
  }
  return std::nullopt;
}

}  // namespace pdopt::paddlejs
