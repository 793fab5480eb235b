// The windows of convolutions and pools, over an input whose height and width may be open.
#pragma once

#include <algorithm>

#include "onnx/write/mapping.h"
#include "ops/geometry.h"

namespace pdopt::onnx {

struct SideWindow : Window {
  // SAME padding that depends on an open size, so that `before` and `after` mean nothing.
  bool has_open_padding;
};

// Along each side after the channels.
using Windows = std::vector<SideWindow>;

// `kernel` ends with its size along each side.
Windows windows_of(const Mapping& m, const Ints& kernel);
inline bool has_open_padding(const Windows& windows) {
  return std::ranges::any_of(windows, &SideWindow::has_open_padding);
}
// Whether auto_pad pads as Paddle's SAME does. Where a stride skips inputs, runtimes disagree.
bool suits_auto_pad(const Windows& windows);

struct Margins {
  Wire before;
  Wire after;
};
Margins margins_of(const SideWindow& window, Wire input_size);

// What to fill a border of the op's result with, to mean `value`. ONNX Runtime hands a border of zeros over to the
// pool that follows, although a pool ignores its padding. It leaves a border of negative zeros alone.
double border_value(const Op& op, double value);

Ints each_side(const Windows& windows, int64_t Window::* field);

// kernel_shape, strides, and pads or auto_pad.
Attributes window_attributes(const Windows& windows);

}  // namespace pdopt::onnx
