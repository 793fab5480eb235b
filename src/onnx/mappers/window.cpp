#include "onnx/mappers/window.h"

#include <algorithm>

namespace pdopt::onnx {

Windows windows_of(const Mapping& m, const Ints& kernel) {
  Windows windows{};
  for (const size_t side : {0, 1}) {
    const int64_t size = m.shape()[2 + side];
    // With a stride or a kernel of 1, SAME pads every size alike.
    const Window window = window_of(m.attrs, side, is_known(size) ? size : 1, kernel[kernel.size() - 2 + side]);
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

Attributes window_attributes(const Windows& windows) {
  const auto& [rows, columns] = windows;
  Attributes attrs{{"kernel_shape", Ints{rows.size, columns.size}}, {"strides", Ints{rows.stride, columns.stride}}};
  if (has_open_padding(windows)) {
    attrs.add("auto_pad", "SAME_UPPER");
  } else {
    attrs.add("pads", Ints{rows.before, columns.before, rows.after, columns.after});
  }
  return attrs;
}

}  // namespace pdopt::onnx
