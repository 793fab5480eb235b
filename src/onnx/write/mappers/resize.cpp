// Which pixel is the nearest hangs on how a product is rounded, and runtimes round otherwise than Paddle. So only
// enlargements by whole factors become a nearest Resize; others gather the pixels that Paddle's formula names.
#include <algorithm>
#include <cmath>

#include "onnx/write/mappers/family.h"
#include "ops/geometry.h"
#include "passes/matching.h"

namespace pdopt::onnx {
namespace {

int64_t side_count(const Mapping& m) { return rank(m.shape()) - 2; }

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
    Wire keeps_size = equal(size, count);
    for (int64_t other = 0; other < side_count(m); ++other) {
      if (other != side) keeps_size = both(keeps_size, equal(size_of(m.in(), 2 + other), new_size(m, other)));
    }
    source = where(keeps_size, 1, 1 / scale_along(m, side)) * index;
  }
  return minimum(cast(source, DType::kInt64), size - 1);
}

Wire map_nearest(Mapping& m) {
  if (m.shape() == m.result_shape()) return m.in();
  Floats repeats{1, 1};
  for (int64_t side = 0; side < side_count(m); ++side) repeats.push_back(static_cast<double>(repeats_along(m, side)));
  if (std::ranges::count(repeats, 0) > 0 || m.dtype() != DType::kFloat32) {
    Wire x = m.in();
    for (int64_t side = side_count(m); side-- > 0;) x = gather(x, 2 + side, nearest_positions(m, side));
    return x;
  }
  return resize_node(
      m.in(), m.network.floats(repeats), {},
      {{"mode", "nearest"}, {"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
}

// `first` followed by what `along` gives for each side.
Wire with_each_side(const Mapping& m, Wire first, Wire (*along)(const Mapping&, int64_t side)) {
  Wires parts{first};
  for (int64_t side = 0; side < side_count(m); ++side) parts.push_back(along(m, side));
  return concat(parts, 0);
}

Wire blending_scales(const Mapping& m) {
  if (m.is_open(attr::scales)) return with_each_side(m, m.network.floats({1, 1}), scale_along);
  Floats scales{1, 1};
  for (int64_t side = 0; side < side_count(m); ++side) {
    const float scale = fixed_scale(m, side);
    // 10 * 0.7 is 7 in float32, but a little less to a runtime that multiplies in float64.
    const auto size = static_cast<double>(m.shape()[2 + side]);
    const bool falls_short = size > 0 && to_int(size * scale) < m.result_shape()[2 + side];
    scales.push_back(falls_short ? std::nextafter(scale, INFINITY) : scale);
  }
  return m.network.floats(scales);
}

Wire map_blending(Mapping& m) {
  if (m.shape() == m.result_shape()) return m.in();
  Wire x = m.float_input();
  const bool is_cubic = resizing_of(m.op.type, m.attrs) == Resizing::kCubic;
  // ONNX Runtime would move a transpose past the node, and then has no kernel for it. It leaves a Gather alone.
  if (is_cubic && producer_of(m.op.input(), ops::transpose2)) x = gather(x, 1, positions(size_of(x, 1)));
  if (is_cubic && !m.attrs[attr::align_corners] && (m.result_shape()[2] == 1 || m.result_shape().back() == 1)) {
    return m.refuse("ONNX Runtime samples elsewhere than Paddle for a side of one pixel");
  }
  const char* by_centres = m.attrs.get_or(attr::centres_one, false) ? "half_pixel" : "pytorch_half_pixel";
  const char* sampling = is_cubic || m.attrs[attr::align_mode] == 0 ? by_centres : "asymmetric";
  const Attributes attrs{{"mode", is_cubic ? "cubic" : "linear"},
                         {"coordinate_transformation_mode", m.attrs[attr::align_corners] ? "align_corners" : sampling}};
  if (!has_ratio_from_size(m)) return resize_node(x, blending_scales(m), {}, attrs);
  const Wire planes = sizes_of(x, 0, 2);
  return resize_node(
      x, {}, goes_by_size(m) ? concat({planes, m.ints(attr::size)}, 0) : with_each_side(m, planes, new_size), attrs);
}

Wire map_resize(Mapping& m) {
  return resizing_of(m.op.type, m.attrs) == Resizing::kNearest ? map_nearest(m) : map_blending(m);
}

}  // namespace

void add_resize_mappers(MapperTable& table) {
  for (const OpType type : {ops::nearest_interp_v2, ops::bilinear_interp_v2, ops::resample}) table[type] = map_resize;
}

}  // namespace pdopt::onnx
