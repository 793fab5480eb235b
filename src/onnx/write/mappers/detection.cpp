// Prior boxes and box decoding, as arithmetic on rows of [left, top, right, bottom]. What fixed sizes decide is folded.
#include <algorithm>
#include <cmath>

#include "onnx/write/mappers/family.h"
#include "ops/builder.h"
#include "ops/inference.h"

namespace pdopt::onnx {
namespace {

Wire real_size(const Mapping& m, SlotName slot, int64_t axis) {
  return cast(size_of(m.in(slot), axis), DType::kFloat32);
}

Wire box_rows(const Mapping& m, const Floats& values) { return reshape(m.network.floats(values), {-1, 4}); }

// The corners of one cell's priors around its centre, in pixels: what the op itself gives for an image of one pixel.
Wire plain_corners(const Mapping& m) {
  Graph scratch;
  Value* pixel = scratch.add_weight(Tensor({DType::kFloat32, {1, 1, 1, 1}}));
  OpSpec spec{m.op.type, {{"X", pixel}, {"Image", pixel}}, m.attrs};
  spec.attrs.set(attr::offset, 0.0);
  spec.attrs.set(attr::clip, false);
  const Op* op = Builder(scratch).add(std::move(spec));
  const std::vector<const Tensor*> inputs(2, &*pixel->data);
  return reshape(m.network.constant(run_op(*op, inputs)->front()), {-1, 4});
}

// Each size is laid out on a grid of its own within the cell, at whole pixels.
Wire dense_corners(const Mapping& m, Wire step_width, Wire step_height) {
  Floats corners;
  Floats places;
  Floats densities;
  for (size_t i = 0; i < m.attrs[attr::fixed_sizes].size(); ++i) {
    const int64_t density = m.attrs[attr::densities][i];
    for (const double ratio : m.attrs[attr::fixed_ratios]) {
      const double across = m.attrs[attr::fixed_sizes][i] * std::sqrt(ratio) / 2;
      const double down = across / ratio;
      for (int64_t at = 0; at < density * density; ++at) {
        const double column = static_cast<double>(at % density);
        const double row = (static_cast<double>(at) - column) / static_cast<double>(density);
        corners.insert(corners.end(), {-across, -down, across, down});
        places.insert(places.end(), {column + 0.5, row + 0.5, column + 0.5, row + 0.5});
        densities.insert(densities.end(), 4, static_cast<double>(density));
      }
    }
  }
  const Wire step = cast(cast((step_width + step_height) / 2, DType::kInt64), DType::kFloat32);
  const Wire shift = cast(cast(step / box_rows(m, densities), DType::kInt64), DType::kFloat32);
  return box_rows(m, corners) + box_rows(m, places) * shift - step / 2;
}

Wire map_prior_box(Mapping& m) {
  if (std::ranges::count(m.result_shape(), 0) > 0) return m.refuse("it has no boxes");
  const bool dense = m.op.type == ops::density_prior_box;
  const Wire width = real_size(m, "Image", 3);
  const Wire height = real_size(m, "Image", 2);
  const bool steps_given = m.attrs[attr::step_w] != 0 && m.attrs[attr::step_h] != 0;
  const Wire step_width = steps_given ? m.network.floats({m.attrs[attr::step_w]}) : width / real_size(m, "X", 3);
  const Wire step_height = steps_given ? m.network.floats({m.attrs[attr::step_h]}) : height / real_size(m, "X", 2);
  const auto centres = [&](int64_t axis, Wire step, const Ints& shape, const Floats& mask) {
    const Wire index = cast(positions(size_of(m.in(), axis)), DType::kFloat32);
    return reshape((index + m.attrs[attr::offset]) * step, shape) * m.network.floats(mask);
  };
  const Wire corners = dense ? dense_corners(m, step_width, step_height) : plain_corners(m);
  const Wire in_a_row = centres(3, step_width, {-1, 1, 1}, {1, 0, 1, 0}) + corners;
  Wire boxes =
      (centres(2, step_height, {-1, 1, 1, 1}, {0, 1, 0, 1}) + in_a_row) / concat({width, height, width, height}, 0);
  if (m.attrs[attr::clip]) {
    boxes = clamped(boxes, 0, 1);
  } else if (dense) {
    boxes = minimum(maximum(boxes, m.network.floats({0, 0, -INFINITY, -INFINITY})),
                    m.network.floats({INFINITY, INFINITY, 1, 1}));
  }
  if (rank(m.result_shape()) == 2) boxes = reshape(boxes, {-1, 4});
  const Wire shape = is_static(m.result_shape()) ? m.network.ints(m.result_shape()) : shape_of(boxes);
  return m.give({boxes, expand(m.network.floats(m.attrs[attr::variances]), shape)});
}

Wire low_half(Wire boxes) { return slice(boxes, -1, 0, 2); }
Wire high_half(Wire boxes) { return slice(boxes, -1, 2, 4); }

Wire map_box_coder(Mapping& m) {
  const bool decodes = m.attrs[attr::code_type] == "decode_center_size";
  const Ints prior_shape = decodes && m.attrs[attr::axis] == 1 ? Ints{-1, 1, 4} : Ints{-1, 4};
  const Wire priors = reshape(m.in("PriorBox", DType::kFloat32), prior_shape);
  const double pixel = m.attrs[attr::box_normalized] ? 0 : 1;
  const Wire size = high_half(priors) - low_half(priors) + pixel;
  const Wire centre = low_half(priors) + size / 2;

  Term variance = 1;
  if (const Floats& listed = m.attrs[attr::variance]; !listed.empty()) {
    variance = m.network.floats({listed.begin(), listed.begin() + 4});
  }
  if (m.op.input("PriorBoxVar")) variance = reshape(m.in("PriorBoxVar", DType::kFloat32), prior_shape);

  const Wire target = m.in("TargetBox", DType::kFloat32);
  if (decodes) {
    const Wire offsets = unsqueeze(target, iota(rank(m.result_shape()) - rank(m.shape("TargetBox")))) * variance;
    const Wire middle = low_half(offsets) * size + centre;
    const Wire half = unary("Exp", high_half(offsets)) * (size / 2);
    return concat({middle - half, middle + half - pixel}, -1);
  }
  const Wire low = low_half(reshape(target, {-1, 1, 4}));
  const Wire high = high_half(reshape(target, {-1, 1, 4}));
  return concat({((low + high) / 2 - centre) / size, unary("Log", unary("Abs", (high - low + pixel) / size))}, -1) /
         variance;
}

}  // namespace

void add_detection_mappers(MapperTable& table) {
  table[ops::prior_box] = map_prior_box;
  table[ops::density_prior_box] = map_prior_box;
  table[ops::box_coder] = map_box_coder;
}

}  // namespace pdopt::onnx
