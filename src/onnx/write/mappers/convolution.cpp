// ONNX has no negative padding, and limits output_padding. What it cannot say is cut off, or padded, separately.
#include <algorithm>

#include "onnx/write/mappers/family.h"
#include "onnx/write/mappers/window.h"

namespace pdopt::onnx {
namespace {

Attributes convolution_attributes(const Mapping& m, const Windows& windows) {
  Attributes attrs = window_attributes(windows);
  attrs.add("dilations", each_side(windows, &Window::dilation));
  attrs.add("group", m.attrs[attr::groups]);
  return attrs;
}

Wire bias_list(const Mapping& m) {
  return m.op.input("Bias") ? reshape(m.in("Bias", DType::kFloat32), Ints{-1}) : Wire();
}

// Pads x by itself, and leaves the windows without padding.
Wire padded_ahead(Wire x, Windows& windows) {
  Wires before{x.network().ints({0, 0})};
  Wires after = before;
  for (SideWindow& window : windows) {
    const Margins margins = margins_of(window, size_of(x, std::ssize(before) + 1));
    before.push_back(margins.before);
    after.push_back(margins.after);
    window = {{window.size, window.stride, window.dilation, 0, 0}, false};
  }
  before.insert(before.end(), after.begin(), after.end());
  return pad(x, concat(before, 0), 0);
}

Wire map_conv(Mapping& m) {
  Wire x = m.float_input();
  Windows windows = windows_of(m, m.shape("Filter"));
  if (has_open_padding(windows) && !suits_auto_pad(windows)) x = padded_ahead(x, windows);
  for (int64_t side = 0; side < std::ssize(windows); ++side) {
    if (int64_t& after = windows[side].after; after < 0) x = slice(x, 2 + side, 0, std::exchange(after, 0));
  }
  return node("Conv", {x, m.in("Filter", DType::kFloat32), bias_list(m)}, convolution_attributes(m, windows));
}

// How far the result reaches past the size that the input and the paddings give.
int64_t overhang(const Mapping& m, const Window& window, int64_t side) {
  const int64_t size = m.shape()[2 + side];
  if (is_known(size)) {
    return m.result_shape()[2 + side] - ((size - 1) * window.stride + window.extent() - window.before - window.after);
  }
  // Paddle allows output_size less than a stride more. The most is computed, and then cut to size.
  if (!m.attrs[attr::output_size].empty()) return window.stride - 1;
  return m.attrs[attr::output_padding].empty() ? 0 : m.attrs[attr::output_padding][side];
}

Wire map_transposed_conv(Mapping& m) {
  Windows windows = windows_of(m, m.shape("Filter"));
  if (has_open_padding(windows)) {
    return m.refuse("its SAME padding depends on the size of its input, which is open", {"inputShape", "fix the size"});
  }
  const int64_t dims = rank(m.shape());
  Ints output_padding(windows.size());
  Ints border(2 * dims);
  for (int64_t side = 0; side < std::ssize(windows); ++side) {
    Window& window = windows[side];
    const int64_t beyond = overhang(m, window, side) - window.after;
    window.after = std::max<int64_t>(-beyond, 0);
    output_padding[side] = std::clamp<int64_t>(beyond, 0, window.stride - 1);
    border[dims + 2 + side] = std::max<int64_t>(beyond - output_padding[side], 0);
  }
  Attributes attrs = convolution_attributes(m, windows);
  attrs.add("output_padding", output_padding);
  const bool has_border = std::ranges::max(border) > 0;
  const Wire bias = bias_list(m);
  Wire result =
      node("ConvTranspose", {m.float_input(), m.in("Filter", DType::kFloat32), has_border ? Wire() : bias}, attrs);
  if (has_border) result = pad(result, m.network.ints(border), border_value(m.op, 0));
  if (has_border && bias) result = result + reshape(bias, with_dim(Ints(dims - 1, 1), 0, -1));
  for (int64_t axis = 2; axis < dims; ++axis) {
    if (!is_known(m.shape()[axis]) && is_known(m.result_shape()[axis])) {
      result = slice(result, axis, 0, m.result_shape()[axis]);
    }
  }
  return result;
}

}  // namespace

void add_convolution_mappers(MapperTable& table) {
  table[ops::conv3d] = map_conv;
  table[ops::conv3d_transpose] = map_transposed_conv;
  table[ops::conv2d] = map_conv;
  table[ops::conv2d_transpose] = map_transposed_conv;
}

}  // namespace pdopt::onnx
