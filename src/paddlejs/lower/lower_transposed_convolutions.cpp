// The runtime's transposed convolution is right for one image, one group and no dilation. It swaps its two paddings,
// and does not load with one channel both in and out.
#include <algorithm>

#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

Window window_along(const Op& op, size_t side) {
  return window_of(op.attrs, side, op.input()->shape()[2 + side], op.input("Filter")->shape()[2 + side]);
}

// Pads both sides by the lesser amount, and crops the rest off afterwards.
Value* with_equal_paddings(Rewriter& rewriter, const Op& op) {
  const Shape& shape = op.result()->shape();
  const int64_t least = std::min(window_along(op, 0).before, window_along(op, 1).before);
  const Ints extra{window_along(op, 0).before - least, window_along(op, 1).before - least};
  OpSpec spec = op;
  spec.attrs.set(attr::padding_algorithm, "EXPLICIT");
  spec.attrs.set(attr::dilations, Ints{1, 1});
  spec.attrs.set(attr::paddings, Ints(4, least));
  spec.attrs.set(attr::output_size, Ints{shape[2] + extra[0], shape[3] + extra[1]});
  Value* x = rewriter.add(std::move(spec))->result();
  for (const int side : {0, 1}) x = rewriter.slice(x, 2 + side, extra[side], x->shape()[2 + side]);
  return x;
}

// From [in, out / groups, h, w] to [out, in / groups, h, w], turned by half a circle.
Value* as_ordinary_filter(Rewriter& rewriter, Value* filter, int64_t groups) {
  const Shape shape = filter->shape();
  const int64_t taps = shape[2] * shape[3];
  filter = view(rewriter, filter, {groups, shape[0] / groups, shape[1], taps});
  filter = rewriter.apply(ops::slice, rewriter.transpose(filter, {0, 2, 1, 3}),
                          {{attr::axes, 3}, {attr::starts, -1}, {attr::ends, -taps - 1}, {attr::strides, -1}});
  return view(rewriter, filter, {groups * shape[1], shape[0] / groups, shape[2], shape[3]});
}

// Whether the input, with zeros between and around its values, fits a texture.
bool spread_input_fits(const Op& op) {
  Shape spread = op.input()->shape();
  for (const size_t side : {0, 1}) {
    const Window window = window_along(op, side);
    spread[2 + side] = std::max(spread[2 + side] * window.stride, op.result()->shape()[2 + side] + window.extent());
  }
  return element_count(spread) <= kTextureValues;
}

// The definition: put stride - 1 zeros after each value, and convolve.
Value* as_convolution(Rewriter& rewriter, const Op& op) {
  const Shape& input = op.input()->shape();
  const Window rows = window_along(op, 0);
  const Window columns = window_along(op, 1);

  const auto pad_last = [&](Value* x, const Shape& shape, int64_t zeros) {
    return zeros == 0 ? x
                      : rewriter.apply(ops::pad, view(rewriter, x, shape),
                                       {{attr::paddings, Ints{0, 0, 0, 0, 0, 0, 0, zeros}}});
  };
  const int64_t width = input[3] * columns.stride;
  Value* x = pad_last(op.input(), {input[0] * input[1], input[2], input[3], 1}, columns.stride - 1);
  x = pad_last(x, {input[0], input[1], input[2], width}, width * (rows.stride - 1));
  x = view(rewriter, x, {input[0], input[1], input[2] * rows.stride, width});

  Ints paddings;
  for (const int side : {0, 1}) {
    const Window& window = side == 0 ? rows : columns;
    int64_t before = window.extent() - 1 - window.before;
    if (before < 0) x = rewriter.slice(x, 2 + side, -std::exchange(before, 0), x->shape()[2 + side]);
    paddings.insert(paddings.end(),
                    {before, op.result()->shape()[2 + side] + window.extent() - 1 - before - x->shape()[2 + side]});
  }
  const int64_t groups = op.attrs[attr::groups];
  OpSpec conv{
      ops::conv2d,
      {{"X", x}, {"Filter", as_ordinary_filter(rewriter, op.input("Filter"), groups)}},
      {{attr::paddings, paddings}, {attr::dilations, Ints{rows.dilation, columns.dilation}}, {attr::groups, groups}}};
  conv.set_input("Bias", op.input("Bias"));
  return rewriter.add(std::move(conv))->result();
}

}  // namespace

bool lower_transposed_convolutions(Rewriter& rewriter, Op& op) {
  if (op.type != ops::conv2d_transpose) return false;
  const Window rows = window_along(op, 0);
  const Window columns = window_along(op, 1);
  if (op.attrs[attr::groups] > 1 || op.input()->shape()[0] > 1 || rows.dilation * columns.dilation > 1 ||
      element_count(op.input("Filter")->shape(), 0, 2) == 1) {
    const auto sees_input = [&](const Window& window, size_t side) {
      return window.before < window.extent() - 1 + window.stride * op.input()->shape()[2 + side];
    };
    return sees_input(rows, 0) && sees_input(columns, 1) && spread_input_fits(op) &&
           rewriter.replace(op, as_convolution(rewriter, op));
  }
  return rows.before != columns.before && rewriter.replace(op, with_equal_paddings(rewriter, op));
}

}  // namespace pdopt::paddlejs
