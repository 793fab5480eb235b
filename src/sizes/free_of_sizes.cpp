#include "sizes/free_of_sizes.h"

#include <algorithm>
#include <cmath>

#include "ops/geometry.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

bool has_side_of_one(const Value* image) { return std::count(image->shape().begin() + 2, image->shape().end(), 1) > 0; }

// What follows such an op no longer sees a height or a width. On a side of 1, a pass may drop it as idle.
bool pools_whole_image(const Op& op) {
  if (!op.def || !op.input() || op.input()->rank() != 4 || has_side_of_one(op.input())) return false;
  if (has_attribute_operands(op)) return false;
  if (has_trait(&op, Trait::kReduces)) return reduced_axes(op.attrs, 4) == Ints{2, 3};
  return op.is(ops::pool2d) &&
         (op.attrs[attr::global_pooling] || (op.attrs[attr::adaptive] && op.attrs[attr::ksize] == Ints{1, 1}));
}

// With a stride, SAME padding and a rounded-up size both become a padding that depends on the size.
bool pads_by_size(const Op& op) {
  return std::ranges::max(op.attrs[attr::strides]) > 1 &&
         (op.attrs[attr::padding_algorithm] == "SAME" || op.attrs.get_or(attr::ceil_mode, false));
}

bool enlarges_by_whole_numbers(const Op& op) {
  const Floats& scales = op.attrs[attr::scales];
  return !scales.empty() && op.attrs[attr::size].empty() &&
         std::ranges::all_of(scales, [](double scale) { return scale == std::trunc(scale); });
}

}  // namespace

bool means_the_same_at_any_size(const Op& op, bool resizes_keep_ratio) {
  if (!op.def) return op.attrs.get_or(kKeptFreeOfSizes, false);
  if (has_attribute_operands(op)) return false;
  if (op.is(ops::reshape2))
    return without_leading_ones(op.input()->shape()) == without_leading_ones(op.result()->shape());
  if (op.is(ops::pool2d)) return !op.attrs[attr::adaptive] && !pads_by_size(op) && !has_side_of_one(op.result());
  if (!has_trait(&op, Trait::kFreeOfSizes)) return false;
  if (has_trait(&op, Trait::kConvolves)) return !pads_by_size(op) && op.attrs.get_or(attr::output_size, Ints()).empty();
  if (!has_trait(&op, Trait::kResizes)) return true;
  return !has_side_of_one(op.input()) && op.input()->shape() != op.result()->shape() &&
         (resizes_keep_ratio || enlarges_by_whole_numbers(op));
}

bool is_free_of_sizes(const Model& model) {
  if (model.has_folded_sizes) return false;
  std::vector<bool> has_sides(model.graph.value_id_limit());
  for (const Value* input : model.graph.inputs()) has_sides[input->id] = true;
  for (const Op* op : model.graph.sorted_ops()) {
    if (has_trait(op, Trait::kReadsOnlyShapes) && !op->inputs.empty()) return false;
    const auto sees_sides = [&](const Operand& operand) -> bool { return has_sides[operand.value->id]; };
    if (std::ranges::none_of(op->inputs, sees_sides) || pools_whole_image(*op)) continue;
    if (!means_the_same_at_any_size(*op, model.resizes_keep_ratio)) return false;
    for (const Value* result : op->results) has_sides[result->id] = true;
  }
  return true;
}

}  // namespace pdopt
