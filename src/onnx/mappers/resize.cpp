// Which pixel is the nearest hangs on how a product is rounded, and runtimes round otherwise than Paddle. So only
// enlargements by whole factors become a nearest Resize; others gather the pixels that Paddle's formula names.
#include <algorithm>
#include <cmath>

#include "onnx/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

bool goes_by_size(const Mapping& m) { return !m.attrs[attr::size].empty(); }
bool has_ratio_from_size(const Mapping& m) {
  return goes_by_size(m) || m.attrs[attr::ratio_from_size] || m.attrs[attr::align_corners];
}

float fixed_scale(const Mapping& m, int64_t side) {
  return static_cast<float>(m.attrs[attr::scales][side % m.attrs[attr::scales].size()]);
}

Wire scale_along(const Mapping& m, int64_t side) {
  const Wire scales = m.numbers(attr::scales, DType::kFloat32);
  return m.attrs[attr::scales].size() == 1 ? scales : slice(scales, 0, side, side + 1);
}

Wire new_size(const Mapping& m, int64_t side) {
  if (const int64_t size = m.result_shape()[2 + side]; is_known(size)) return m.network.ints({size});
  if (goes_by_size(m)) return slice(m.ints(attr::size), 0, side, side + 1);
  return cast(cast(size_of(m.in(), 2 + side), DType::kFloat32) * scale_along(m, side), DType::kInt64);
}

// One of `scales` and `sizes` is empty. Before opset 13 an input that is left out is an empty tensor.
Wire resize_node(Wire x, Wire scales, Wire sizes, Attributes attrs) {
  const Wire nothing = x.network().opset() < 13 ? x.network().floats({}) : Wire();
  return node("Resize", {x, nothing, scales ? scales : nothing, sizes}, std::move(attrs));
}

// How often each pixel is repeated along a side, or 0 if the resize does anything else.
int64_t repeats_along(const Mapping& m, int64_t side) {
  constexpr int64_t kMostRepeats = 256;
  constexpr int64_t kTrialSize = 2048;  // For an open size.
  const int64_t size = m.shape()[2 + side];
  int64_t repeats = 0;
  if (is_known(size) && is_known(m.result_shape()[2 + side])) {
    repeats = m.result_shape()[2 + side] % size == 0 ? m.result_shape()[2 + side] / size : 0;
  } else if (!goes_by_size(m) && fixed_scale(m, side) == std::trunc(fixed_scale(m, side))) {
    repeats = m.attrs[attr::align_corners] ? 0 : to_int(fixed_scale(m, side));
  }
  if (repeats < 1 || repeats > kMostRepeats || m.result_shape()[2 + side] > kLongestWalk ||
      (!goes_by_size(m) && m.is_open(attr::scales)))
    return 0;
  const int64_t tried = is_known(size) ? size : kTrialSize;
  int64_t position = 0;
  const auto is_repeat = [&](const ResizeTap& tap) { return tap.low == position++ / repeats; };
  return std::ranges::all_of(resize_taps(m.op.type, m.attrs, side, tried, tried * repeats), is_repeat) ? repeats : 0;
}

// resize_taps(), step for step.
Wire nearest_positions(const Mapping& m, int64_t side) {
  const auto real = [](Wire whole) { return cast(whole, DType::kFloat32); };
  const Wire size = size_of(m.in(), 2 + side);
  const Wire count = new_size(m, side);
  const Wire index = real(positions(count));
  Wire source;
  if (m.attrs[attr::align_corners]) {
    source = cast(real(size - 1) / real(maximum(count - 1, 1)) * index, DType::kFloat64) + 0.5;
  } else if (has_ratio_from_size(m)) {
    source = real(size) / real(count) * index;
  } else {
    // Paddle copies an image that keeps its size, whatever the scale.
    const Wire keeps_size = both(equal(size, count), equal(size_of(m.in(), 3 - side), new_size(m, 1 - side)));
    source = where(keeps_size, 1, 1 / scale_along(m, side)) * index;
  }
  return minimum(cast(source, DType::kInt64), size - 1);
}

Wire map_nearest(Mapping& m) {
  if (m.shape() == m.result_shape()) return m.in();
  const auto down = static_cast<double>(repeats_along(m, 0));
  const auto across = static_cast<double>(repeats_along(m, 1));
  if (down == 0 || across == 0 || m.dtype() != DType::kFloat32) {
    return gather(gather(m.in(), 3, nearest_positions(m, 1)), 2, nearest_positions(m, 0));
  }
  return resize_node(
      m.in(), m.network.floats({1, 1, down, across}), {},
      {{"mode", "nearest"}, {"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
}

Wire bilinear_scales(const Mapping& m) {
  if (m.is_open(attr::scales)) return concat({m.network.floats({1, 1}), scale_along(m, 0), scale_along(m, 1)}, 0);
  Floats scales{1, 1};
  for (const int64_t side : {0, 1}) {
    const float scale = fixed_scale(m, side);
    // 10 * 0.7 is 7 in float32, but a little less to a runtime that multiplies in float64.
    const auto size = static_cast<double>(m.shape()[2 + side]);
    const bool falls_short = size > 0 && to_int(size * scale) < m.result_shape()[2 + side];
    scales.push_back(falls_short ? std::nextafter(scale, INFINITY) : scale);
  }
  return m.network.floats(scales);
}

Wire map_bilinear(Mapping& m) {
  if (m.shape() == m.result_shape()) return m.in();
  const Wire x = m.float_input();
  const char* sampling = m.attrs[attr::align_mode] == 0 ? "pytorch_half_pixel" : "asymmetric";
  const Attributes attrs{{"mode", "linear"},
                         {"coordinate_transformation_mode", m.attrs[attr::align_corners] ? "align_corners" : sampling}};
  if (!has_ratio_from_size(m)) return resize_node(x, bilinear_scales(m), {}, attrs);
  const Wire image = goes_by_size(m) ? m.ints(attr::size) : concat({new_size(m, 0), new_size(m, 1)}, 0);
  return resize_node(x, {}, concat({sizes_of(x, 0, 2), image}, 0), attrs);
}

}  // namespace

void add_resize_mappers(MapperTable& table) {
  table[ops::nearest_interp_v2] = map_nearest;
  table[ops::bilinear_interp_v2] = map_bilinear;
}

}  // namespace pdopt::onnx
