// Gives every op four dimensions. The runtime pads all shapes with leading ones anyway, so a reshape that only adds or
// drops those costs nothing. Higher ranks are reduced by merging the dimensions that the op treats alike.
#include <algorithm>

#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

bool has_four_dimensions(const Op& op) {
  return std::ranges::all_of(op.inputs, [](const Operand& operand) { return operand.value->rank() == 4; });
}

bool replace_by_views(Rewriter& rewriter, Op& op, OpSpec spec) {
  Values results = rewriter.add(std::move(spec))->results;
  for (size_t i = 0; i < results.size(); ++i) results[i] = view(rewriter, results[i], op.results[i]->shape());
  return rewriter.replace(op, results);
}

// The same op on each input reshaped to `shape_of` its shape.
template <typename ShapeOf>
OpSpec with_inputs_as(Rewriter& rewriter, const Op& op, ShapeOf shape_of) {
  OpSpec spec = op;
  for (Operand& operand : spec.inputs) operand.value = view(rewriter, operand.value, shape_of(operand.value->shape()));
  return spec;
}

bool lower_broadcast(Rewriter& rewriter, Op& op) {
  const Shape& shape = op.result()->shape();
  const auto is_whole_or_scalar = [&](const Operand& each) {
    return each.value->shape() == shape || element_count(each.value->shape()) == 1;
  };
  if (rank(shape) <= 4 || std::ranges::all_of(op.inputs, is_whole_or_scalar))
    return replace_by_views(rewriter, op, with_inputs_as(rewriter, op, four_dimensional));

  // Neighbouring axes merge when each input repeats along both or along neither.
  const auto repeating_inputs = [&](int64_t axis) {
    std::vector<bool> repeats;
    for (const Operand& each : op.inputs)
      repeats.push_back(with_leading_ones(each.value->shape(), rank(shape))[axis] == 1);
    return repeats;
  };
  Ints starts{0};
  std::optional<int64_t> previous;
  for (int64_t axis = 0; axis < rank(shape); ++axis) {
    if (shape[axis] == 1) continue;
    if (previous && repeating_inputs(axis) != repeating_inputs(*previous)) starts.push_back(axis);
    previous = axis;
  }
  if (starts.size() > 4) {
    OpSpec spec = op;
    for (Operand& operand : spec.inputs) operand.value = expanded(rewriter, operand.value, shape);
    return rewriter.replace(op, std::move(spec));
  }
  starts.push_back(rank(shape));
  const auto merged_shape = [&](const Shape& own) {
    Shape merged;
    for (size_t i = 1; i < starts.size(); ++i)
      merged.push_back(element_count(with_leading_ones(own, rank(shape)), starts[i - 1], starts[i]));
    return with_leading_ones(merged, 4);
  };
  return replace_by_views(rewriter, op, with_inputs_as(rewriter, op, merged_shape));
}

// For ops that work along one axis. Above four dimensions that axis becomes the height, between all before and all
// after.
OpSpec along_axis(Rewriter& rewriter, const Op& op, int64_t& axis) {
  const int64_t dims = op.input()->rank();
  const int64_t own_axis = from_front(axis, dims);
  const bool survives_merging =
      dims <= 4 || own_axis >= dims - 3 || element_count(op.input()->shape(), 0, dims - 4) == 1;
  if (survives_merging && own_axis >= dims - 4) {
    axis = own_axis + 4 - dims;
    return with_inputs_as(rewriter, op, four_dimensional);
  }
  axis = 2;
  return with_inputs_as(rewriter, op, [&](const Shape& shape) { return with_axis_as_height(shape, own_axis); });
}

bool lower_axis_op(Rewriter& rewriter, Op& op) {
  const Word name = has_trait(&op, Trait::kReduces) ? attr::dim.name
                    : op.type == ops::slice         ? attr::axes.name
                                                    : attr::axis.name;
  int64_t axis = op.attrs.get_or<int64_t>(name, 0);
  OpSpec spec = along_axis(rewriter, op, axis);
  spec.attrs.set(name, axis);
  return replace_by_views(rewriter, op, std::move(spec));
}

// lower_movement has left only pads of the last two axes.
bool lower_pad(Rewriter& rewriter, Op& op) {
  const Ints& paddings = op.attrs[attr::paddings];
  Ints last_two = paddings.size() < 4 ? Ints{0, 0, paddings[0], paddings[1]} : Ints(paddings.end() - 4, paddings.end());
  OpSpec spec = with_inputs_as(rewriter, op, four_dimensional);
  last_two.insert(last_two.begin(), 4, 0);
  spec.attrs.set(attr::paddings, last_two);
  return replace_by_views(rewriter, op, std::move(spec));
}

// Axes of size 1 are dropped, and axes that stay neighbours are merged.
void merge_axes(Shape& shape, Ints& order) {
  for (size_t i = 0; i < order.size();) {
    const int64_t axis = order[i];
    const bool follows = i > 0 && order[i - 1] + 1 == axis;
    if (!follows && shape[axis] != 1) {
      ++i;
      continue;
    }
    if (follows) shape[axis - 1] *= shape[axis];
    shape.erase(shape.begin() + axis);
    order.erase(order.begin() + static_cast<ptrdiff_t>(i));
    for (int64_t& other : order) other -= other > axis ? 1 : 0;
    i = 0;
  }
}

bool lower_transpose(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  Shape shape = x->shape();
  Ints order = op.attrs[attr::order];
  if (rank(shape) > 4) merge_axes(shape, order);
  // Each step puts one more axis in its place, from the back, by swapping two blocks, and then merges what it can.
  while (rank(shape) > 4) {
    size_t settled = order.size();
    while (order[settled - 1] == static_cast<int64_t>(settled) - 1) --settled;
    const int64_t axis = order[settled - 1];
    const auto end = static_cast<int64_t>(settled);
    const Shape blocks{element_count(shape, 0, axis), shape[axis], element_count(shape, axis + 1, end),
                       element_count(shape, end, rank(shape))};
    x = rewriter.transpose(view(rewriter, x, blocks), {0, 2, 1, 3});
    std::rotate(shape.begin() + axis, shape.begin() + axis + 1, shape.begin() + end);
    for (int64_t& other : order) other = other == axis ? end - 1 : other - (other > axis && other < end ? 1 : 0);
    merge_axes(shape, order);
  }
  Ints padded = iota(4 - rank(shape));
  for (const int64_t axis : order) padded.push_back(axis + 4 - rank(shape));
  x = rewriter.transpose(view(rewriter, x, with_leading_ones(shape, 4)), padded);
  return rewriter.replace(op, view(rewriter, x, op.result()->shape()));
}

}  // namespace

bool lower_ranks(Rewriter& rewriter, Op& op) {
  if (has_trait(&op, Trait::kReshapes)) {
    const Op* before = op.input()->producer;
    const bool idle_step = op.input()->is_weight() || (op.input()->rank() != 4 && has_trait(before, Trait::kReshapes) &&
                                                       before->unknown_attrs.empty());
    return idle_step && rewriter.replace(op, view(rewriter, op.input(), op.result()->shape()));
  }
  if (has_four_dimensions(op)) return false;
  if (has_trait(&op, Trait::kBroadcasts)) return lower_broadcast(rewriter, op);
  const bool decodes_boxes = op.attrs.get_or(attr::code_type, std::string()) == "decode_center_size";
  if (has_trait(&op, Trait::kPointwise | Trait::kRecurrentStep) || decodes_boxes) {
    return replace_by_views(rewriter, op, with_inputs_as(rewriter, op, four_dimensional));
  }
  if (op.type == ops::transpose2) return lower_transpose(rewriter, op);
  if (op.type == ops::pad) return lower_pad(rewriter, op);
  return op.is(ops::concat, ops::split, ops::slice, ops::softmax, ops::arg_max, ops::reduce_sum, ops::reduce_mean) &&
         lower_axis_op(rewriter, op);
}

}  // namespace pdopt::paddlejs
