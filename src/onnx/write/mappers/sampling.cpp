// Sampling images at points that a tensor gives.
#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire map_grid_sample(Mapping& m) {
  if (!m.needs_opset(16, "GridSample")) return {};
  return node("GridSample", {m.float_input(), m.in("Grid", DType::kFloat32)},
              {{"mode", m.opset() >= 20 && m.attrs[attr::mode] == "bilinear" ? "linear" : m.attrs[attr::mode]},
               {"padding_mode", m.attrs[attr::padding_mode]},
               {"align_corners", m.attrs[attr::align_corners]}});
}

Wire map_roi_align(Mapping& m) {
  const bool aligned = m.attrs[attr::aligned];
  if (aligned && !m.needs_opset(16, "an aligned RoiAlign")) return {};
  Attributes attrs{{"output_height", m.attrs[attr::pooled_height]},
                   {"output_width", m.attrs[attr::pooled_width]},
                   {"sampling_ratio", std::max<int64_t>(m.attrs[attr::sampling_ratio], 0)},
                   {"spatial_scale", m.attrs[attr::spatial_scale]}};
  if (m.opset() >= 16) attrs.add("coordinate_transformation_mode", aligned ? "half_pixel" : "output_half_pixel");
  return node("RoiAlign", {m.float_input(), m.in("ROIs", DType::kFloat32), m.in("Images", DType::kInt64)}, attrs);
}

}  // namespace

void add_sampling_mappers(MapperTable& table) {
  table[ops::grid_sampler] = map_grid_sample;
  table[ops::roi_align] = map_roi_align;
}

}  // namespace pdopt::onnx
