// Ops that move values, at any rank, spelled with transposes, one-axis slices, concats and pads of the last two axes.
#include <algorithm>

#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {
namespace {

bool lower_shuffle(Rewriter& rewriter, Op& op) {
  // The runtime's channel shuffle mixes up the images of a batch.
  if (op.type == ops::shuffle_channel && op.input()->shape()[0] == 1) return false;
  const auto [split, order] = shuffle_as_transpose(op.type, op.attrs, op.input()->shape());
  Value* moved = rewriter.transpose(view(rewriter, op.input(), split), order);
  return rewriter.replace(op, view(rewriter, moved, op.result()->shape()));
}

bool lower_stack(Rewriter& rewriter, Op& op) {
  const int64_t axis = from_front(op.attrs[attr::axis], op.result()->rank());
  Values parts = op.input_list();
  for (Value*& part : parts) part = view(rewriter, part, with_dim(op.result()->shape(), axis, 1));
  return rewriter.replace(op, rewriter.concat(parts, axis));
}

// Gives one axis of size 1 its full size.
Value* repeated(Rewriter& rewriter, Value* x, int64_t axis, int64_t times) {
  const Shape& shape = x->shape();
  if (times <= 4) return rewriter.concat(Values(times, x), axis);
  const Shape rows = with_axis_as_height(shape, axis);
  Value* grown = rewriter.apply(ops::nearest_interp_v2, view(rewriter, x, rows),
                                {{attr::size, Ints{times, rows[3]}}, {attr::align_corners, false}});
  return view(rewriter, grown, with_dim(shape, axis, times));
}

bool lower_expand(Rewriter& rewriter, Op& op) {
  const Shape& shape = op.result()->shape();
  Value* x = view(rewriter, op.input(), with_leading_ones(op.input()->shape(), rank(shape)));
  const Shape from = with_leading_ones(x->shape(), 4);
  const Shape to = with_leading_ones(shape, 4);
  if (rank(to) == 4 && from[0] == to[0] && from[1] == to[1] && from != to) {
    x = rewriter.apply(ops::nearest_interp_v2, view(rewriter, x, from),
                       {{attr::size, Ints{to[2], to[3]}}, {attr::align_corners, false}});
    return rewriter.replace(op, view(rewriter, x, shape));
  }
  Ints axes = iota(rank(shape));
  std::erase_if(axes, [&](int64_t axis) { return x->shape()[axis] == shape[axis]; });
  // Multiplication is the one op that repeats its second operand along any axis but the first.
  const bool needs_many_steps = axes.size() > 1 || (axes.size() == 1 && shape[axes[0]] > 4);
  if (needs_many_steps && rank(to) == 4 && element_count(from) > 1 && can_be_factor(from)) {
    return rewriter.replace(op, rewriter.product(rewriter.full(shape, 1), x));
  }
  for (const int64_t axis : axes) x = repeated(rewriter, x, axis, shape[axis]);
  return rewriter.replace(op, x);
}

bool lower_tile(Rewriter& rewriter, Op& op) {
  const Shape& shape = op.result()->shape();
  Value* x = view(rewriter, op.input(), with_leading_ones(op.input()->shape(), rank(shape)));
  for (int64_t axis = 0; axis < rank(shape); ++axis) {
    const Shape own = x->shape();
    const int64_t times = shape[axis] / own[axis];
    if (times <= 4) {
      x = rewriter.concat(Values(times, x), axis);
    } else {
      Value* blocks = view(rewriter, x, {element_count(own, 0, axis), 1, element_count(own, axis, rank(own))});
      x = view(rewriter, repeated(rewriter, blocks, 1, times), with_dim(own, axis, shape[axis]));
    }
  }
  return rewriter.replace(op, x);
}

bool lower_gather(Rewriter& rewriter, Op& op) {
  if (!op.input("Index")->data) return false;
  const int64_t axis = from_front(op.attrs[attr::axis], op.input()->rank());
  const int64_t size = op.input()->shape()[axis];
  Ints positions = op.input("Index")->data->to_ints();
  for (int64_t& position : positions) position = from_front(position, size);
  if (std::ranges::min(positions) < 0 || std::ranges::max(positions) >= size) return false;
  return rewriter.replace(op, view(rewriter, picked(rewriter, op.input(), axis, positions), op.result()->shape()));
}

Value* strided(Rewriter& rewriter, Value* x, int64_t axis, const SliceRange& range) {
  const int64_t last = range.start + (range.count - 1) * range.step;
  if (range.step == 1 || range.count == 1) return rewriter.slice(x, axis, range.start, range.start + range.count);
  if (range.step < 0) {
    Ints positions;
    for (int64_t at = range.start; at >= last; at += range.step) positions.push_back(at);
    return picked(rewriter, x, axis, positions);
  }
  // A pool with a window of one value takes every so many.
  const Shape shape = x->shape();
  const bool takes_all = range.start == 0 && last + range.step >= shape[axis];
  if (!takes_all) x = rewriter.slice(x, axis, range.start, last + 1);
  const int64_t from_end = rank(shape) - axis;
  const Shape rows = with_axis_as_height(x->shape(), axis);
  x = pooled(rewriter, view(rewriter, x, from_end <= 2 ? four_dimensional(x->shape()) : rows), "max", {1, 1},
             from_end == 1 ? Ints{1, range.step} : Ints{range.step, 1});
  return view(rewriter, x, with_dim(shape, axis, range.count));
}

// In four dimensions the writer can take a box that is away from the origin along one axis. Others go an axis at a
// time.
bool lower_slice(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  const std::vector<SliceRange> ranges = slice_ranges(op.attrs, x->shape());
  const auto moved = std::ranges::count_if(ranges, [](const SliceRange& range) { return range.start != 0; });
  const bool is_box = op.attrs[attr::strides].empty() && op.attrs[attr::decrease_axis].empty();
  if (is_box && (x->rank() == 4 ? moved <= 1 : op.attrs[attr::axes].size() == 1)) return false;
  for (int64_t axis = 0; axis < std::ssize(ranges); ++axis) x = strided(rewriter, x, axis, ranges[axis]);
  return rewriter.replace(op, view(rewriter, x, op.result()->shape()));
}

// The runtime pads the last two axes, in every mode but the circular one.
bool lower_any_pad(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  Ints paddings = op.attrs[attr::paddings];
  const std::string& mode = op.attrs[attr::mode];
  for (int64_t axis = 0; axis < op.input()->rank(); ++axis) {
    const int64_t before = paddings[2 * axis];
    const int64_t after = paddings[2 * axis + 1];
    const bool is_native = axis >= x->rank() - 2 && mode != "circular" && before >= 0 && after >= 0;
    if (is_native || (before == 0 && after == 0)) continue;
    paddings[2 * axis] = paddings[2 * axis + 1] = 0;
    const int64_t size = x->shape()[axis];
    if (mode != "constant") {
      x = picked(rewriter, x, axis, pad_sources(op.attrs, axis, size));
      continue;
    }
    const auto border = [&](int64_t width) {
      return rewriter.full(with_dim(x->shape(), axis, width), op.attrs[attr::pad_value]);
    };
    Values parts{x};
    if (before > 0) parts.insert(parts.begin(), border(before));
    if (after > 0) parts.push_back(border(after));
    const int64_t cropped = std::max<int64_t>(-before, 0);
    x = rewriter.slice(rewriter.concat(parts, axis), axis, cropped, cropped + size + before + after);
  }
  const bool finished = std::ranges::all_of(paddings, [](int64_t each) { return each == 0; });
  if (finished) return rewriter.replace(op, x);
  if (paddings == op.attrs[attr::paddings]) return false;
  OpSpec rest = op;
  rest.set_input("X", x);
  rest.attrs.set(attr::paddings, paddings);
  return rewriter.replace(op, std::move(rest));
}

}  // namespace

bool lower_movement(Rewriter& rewriter, Op& op) {
  if (op.is(ops::shuffle_channel, ops::pixel_shuffle, ops::pixel_unshuffle)) return lower_shuffle(rewriter, op);
  if (op.type == ops::stack) return lower_stack(rewriter, op);
  if (op.type == ops::expand_v2) return lower_expand(rewriter, op);
  if (op.type == ops::tile) return lower_tile(rewriter, op);
  if (op.type == ops::gather) return lower_gather(rewriter, op);
  if (op.type == ops::slice) return lower_slice(rewriter, op);
  return op.type == ops::pad && lower_any_pad(rewriter, op);
}

}  // namespace pdopt::paddlejs
