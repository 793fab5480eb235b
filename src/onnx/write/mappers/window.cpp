#include "onnx/write/mappers/window.h"

#include <algorithm>

namespace pdopt::onnx {

Windows windows_of(const Mapping& m, const Ints& kernel) {
  Windows windows(m.shape().size() - 2);
  for (size_t side = 0; side < windows.size(); ++side) {
    const int64_t size = m.shape()[2 + side];
    // With a stride or a kernel of 1, SAME pads every size alike.
    const Window window =
        window_of(m.attrs, side, is_known(size) ? size : 1, kernel[kernel.size() - windows.size() + side]);
    const bool is_same = m.attrs[attr::padding_algorithm] == "SAME";
    windows[side] = {window, is_same && !is_known(size) && window.stride > 1 && window.size > 1};
  }
  return windows;
}

bool suits_auto_pad(const Windows& windows) {
  return std::ranges::all_of(windows, [](const Window& window) { return window.size >= window.stride; });
}

Margins margins_of(const SideWindow& window, Wire input_size) {
  Network& network = input_size.network();
  if (!window.has_open_padding) return {network.ints({window.before}), network.ints({window.after})};
  const Wire last_start = (input_size - 1) / window.stride * window.stride;
  const Wire total = maximum(last_start + window.size - input_size, 0);
  return {total / 2, total - total / 2};
}

double border_value(const Op& op, double value) {
  const auto is_pool = [](const Use& use) { return use.op->type == ops::pool2d; };
  return value == 0 && std::ranges::any_of(op.result()->uses, is_pool) ? -0.0 : value;
}

Ints each_side(const Windows& windows, int64_t Window::* field) {
  Ints values;
  for (const Window& window : windows) values.push_back(window.*field);
  return values;
}

Attributes window_attributes(const Windows& windows) {
  Attributes attrs{{"kernel_shape", each_side(windows, &Window::size)},
                   {"strides", each_side(windows, &Window::stride)}};
  if (has_open_padding(windows)) {
    attrs.add("auto_pad", "SAME_UPPER");
  } else {
    Ints pads = each_side(windows, &Window::before);
    for (const Window& window : windows) pads.push_back(window.after);
    attrs.add("pads", pads);
  }
  return attrs;
}

}  // namespace pdopt::onnx
