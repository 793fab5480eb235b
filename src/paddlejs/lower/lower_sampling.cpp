// Pools and resizes whose positions the runtime's shaders do not hit. Both work on each side alone, so whatever they
// do can be done by picking, or by a matrix, along the height and then along the width.
#include <algorithm>
#include <limits>

#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

std::vector<PoolSpan> spans_of(const Op& op, size_t side) {
  return pool_spans(op.attrs, side, op.input()->shape()[2 + side], op.result()->shape()[2 + side]);
}

Value* pool_each_span(Rewriter& rewriter, Value* x, int64_t side, const std::vector<PoolSpan>& spans,
                      const std::string& type) {
  const int64_t axis = 2 + side;
  const auto count = std::ssize(spans);
  if (type == "avg" && rewriter.has_weights() && x->shape()[axis] * count <= kTextureValues) {
    Tensor matrix({DType::kFloat32, {x->shape()[axis], count}});
    for (int64_t i = 0; i < count; ++i) {
      for (int64_t at = spans[i].begin; at < spans[i].end; ++at)
        matrix.set(at * count + i, 1 / static_cast<double>(spans[i].divisor));
    }
    return mixed(rewriter, x, axis, matrix);
  }
  Values parts;
  for (const PoolSpan& span : spans) {
    parts.push_back(pooled(rewriter, rewriter.slice(x, axis, span.begin, span.end), type,
                           with_dim({1, 1}, side, span.end - span.begin)));
  }
  return rewriter.concat(parts, axis);
}

// An adaptive pool is an ordinary one when its windows are alike and evenly spaced.
Value* adaptive_pool(Rewriter& rewriter, const Op& op) {
  const std::string& type = op.attrs[attr::pooling_type];
  Value* x = op.input();
  Ints window{1, 1};
  Ints strides{1, 1};
  for (const int side : {0, 1}) {
    const std::vector<PoolSpan> spans = spans_of(op, side);
    const int64_t stride = spans.size() > 1 ? spans[1].begin : 1;
    bool regular = stride > 0;
    for (int64_t i = 0; i < std::ssize(spans); ++i)
      regular = regular && spans[i].begin == i * stride && spans[i].end == i * stride + spans[0].end;
    if (regular) {
      window[side] = spans[0].end;
      strides[side] = stride;
    } else {
      x = pool_each_span(rewriter, x, side, spans, type);
    }
  }
  return window == Ints{1, 1} ? x : pooled(rewriter, x, type, window, strides);
}

// The runtime divides by the count of real values, or by the whole window. Paddle can also count part of the padding.
Value* padded_average(Rewriter& rewriter, const Op& op) {
  if (op.attrs[attr::exclusive] || average_divisor(op)) return nullptr;
  Ints borders(4, 0);
  Ints overhang;
  for (const size_t side : {0, 1}) {
    const int64_t size = op.input()->shape()[2 + side];
    const Window window = window_of(op.attrs, side, size, op.attrs[attr::ksize][side]);
    borders.insert(borders.end(), 2, window.before);
    overhang.insert(overhang.end(),
                    {0, (op.result()->shape()[2 + side] - 1) * window.stride + window.size - size - 2 * window.before});
  }
  return rewriter.apply(ops::pool2d, rewriter.apply(ops::pad, op.input(), {{attr::paddings, borders}}),
                        {{attr::pooling_type, "avg"},
                         {attr::ksize, op.attrs[attr::ksize]},
                         {attr::strides, op.attrs[attr::strides]},
                         {attr::paddings, overhang}});
}

// A last window may lie wholly in the padding. Paddle's maximum of it is the lowest float, and the runtime's half that.
Value* maximum_past_the_edge(Rewriter& rewriter, const Op& op) {
  Ints paddings;
  Ints borders(4, 0);
  for (const size_t side : {0, 1}) {
    const int64_t size = op.input()->shape()[2 + side];
    const int64_t count = op.result()->shape()[2 + side];
    const Window window = window_of(op.attrs, side, size, op.attrs[attr::ksize][side]);
    const int64_t filled = std::min(count, (size + window.before - 1) / window.stride + 1);
    paddings.insert(
        paddings.end(),
        {window.before, std::max<int64_t>((filled - 1) * window.stride + window.size - size - window.before, 0)});
    borders.insert(borders.end(), {0, count - filled});
  }
  if (borders == Ints(8, 0)) return nullptr;
  Value* largest = rewriter.apply(ops::pool2d, op.input(),
                                  {{attr::pooling_type, "max"},
                                   {attr::ksize, op.attrs[attr::ksize]},
                                   {attr::strides, op.attrs[attr::strides]},
                                   {attr::paddings, paddings}});
  return rewriter.apply(ops::pad, largest,
                        {{attr::paddings, borders}, {attr::pad_value, double{std::numeric_limits<float>::lowest()}}});
}

Value* resize(Rewriter& rewriter, const Op& op) {
  const Shape& from = op.input()->shape();
  const Shape& to = op.result()->shape();
  if (from == to) return op.input();
  if (resizes_alike(op.type, op.attrs, from, to, Rounding::kAnyGpu)) return nullptr;
  const bool nearest = op.type == ops::nearest_interp_v2;
  if (!nearest && (std::max(from[2] * to[2], from[3] * to[3]) > kTextureValues || !rewriter.may_change_weights()))
    return nullptr;
  Value* x = op.input();
  for (const int side : {0, 1}) {
    const int64_t axis = 2 + side;
    const std::vector<ResizeTap> taps = resize_taps(op.type, op.attrs, side, from[axis], to[axis]);
    if (std::ranges::all_of(taps, [](const ResizeTap& tap) { return tap.weight == 0; })) {
      Ints positions;
      for (const ResizeTap& tap : taps) positions.push_back(tap.low);
      x = picked(rewriter, x, axis, positions);
      continue;
    }
    Tensor matrix({DType::kFloat32, {from[axis], to[axis]}});
    for (int64_t i = 0; i < to[axis]; ++i) {
      matrix.mutable_floats()[taps[i].low * to[axis] + i] += 1 - taps[i].weight;
      matrix.mutable_floats()[taps[i].high * to[axis] + i] += taps[i].weight;
    }
    x = mixed(rewriter, x, axis, matrix);
  }
  return x;
}

}  // namespace

bool lower_sampling(Rewriter& rewriter, Op& op) {
  Value* result = nullptr;
  if (op.type == ops::pool2d && !op.attrs[attr::global_pooling]) {
    const auto windowed = op.attrs[attr::pooling_type] == "max" ? maximum_past_the_edge : padded_average;
    result = op.attrs[attr::adaptive] ? adaptive_pool(rewriter, op) : windowed(rewriter, op);
  }
  if (has_trait(&op, Trait::kResizes)) result = resize(rewriter, op);
  return result && rewriter.replace(op, result);
}

}  // namespace pdopt::paddlejs
