#include "packing/stored_tensor.h"

#include <algorithm>
#include "base/half.h"

namespace pdopt {

std::string_view width_name(Width width) {
  return width == Width::kInt8 ? "int8" : width == Width::kHalf ? "f16" : "f32";
}

std::optional<Width> width_named(std::string_view name) {
  for (const Width width : {Width::kInt8, Width::kHalf, Width::kFloat}) {
    if (width_name(width) == name) return width;
  }
  return std::nullopt;
}

int64_t Encoding::bytes_for(int64_t count) const {
  return (2 * (rows + columns) + count * (static_cast<int64_t>(width) / 8) + 3) / 4 * 4;
}

Tensor expanded(const StoredTensor& stored, const Shape& shape) {
  const Encoding& encoding = stored.encoding;
  if (encoding.width == Width::kFloat) return {{DType::kFloat32, shape}, stored.bytes};
  Tensor weight({DType::kFloat32, shape});
  const std::span<float> values = weight.mutable_floats();
  const uint8_t* codes = stored.bytes.data() + 2 * (encoding.rows + encoding.columns);
  for_each_scale(stored, values.size(), [&](size_t i, double scale) {
    const double code = encoding.width == Width::kHalf ? half_value(word_at(codes, i)) : static_cast<int8_t>(codes[i]);
    values[i] = static_cast<float>(code * scale);
  });
  return weight;
}

}  // namespace pdopt
