#include "paddlejs/runtime/textures.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pdopt::paddlejs {

Shape four_dimensional(const Shape& shape) {
  if (rank(shape) <= 4) return with_leading_ones(shape, 4);
  Shape merged(shape.end() - 4, shape.end());
  merged[0] = element_count(shape, 0, rank(shape) - 3);
  return merged;
}

std::optional<Texture> Texture::of(const Shape& shape, int64_t side, Runtime runtime) {
  const int64_t count = element_count(shape);
  if (rank(shape) > 4 || count < 1 || count > side * side) return std::nullopt;
  std::array<int64_t, 4> padded{1, 1, 1, 1};
  std::ranges::copy_backward(shape, padded.end());
  // The old runtime lays every tensor out as the last one does an oversized tensor.
  if (runtime == Runtime::kLast && padded[0] * padded[2] <= side && padded[1] * padded[3] <= side) {
    return Texture{padded, padded[1] * padded[3], padded[0] * padded[2]};
  }
  std::array<int64_t, 4> sorted = padded;
  std::ranges::sort(sorted);
  int64_t width = sorted[0] * sorted[3];
  int64_t height = sorted[1] * sorted[2];
  if (width > side || height > side) {
    const int64_t longer = std::max(width, height);
    int64_t cut = (longer + side - 1) / side;
    while (longer % cut != 0 && cut <= side) ++cut;
    width = std::min(width, height) * cut;
    height = longer / cut;
  }
  if (width > side || height > side) return std::nullopt;
  return Texture{padded, width, height};
}

int64_t Texture::read(const Position& position) const {
  const int64_t index = ((position[0] * shape[1] + position[1]) * shape[2] + position[2]) * shape[3] + position[3];
  return index < width * height ? index : (height - 1) * width + index % width;
}

bool can_be_factor(const Shape& shape, Runtime runtime) {
  return std::ranges::all_of(kTextureSides, [&](int64_t side) {
    const std::optional<Texture> texture = Texture::of(shape, side, runtime);
    return texture && texture->height % texture->shape[2] == 0 &&
           texture->height / texture->shape[2] >= texture->shape[0];
  });
}

std::optional<Shape> flat_shape(int64_t count) {
  for (int64_t rows = to_int(std::sqrt(count)); rows >= 1 && count / rows <= kTextureSide; --rows) {
    if (count % rows == 0) return Shape{1, 1, rows, count / rows};
  }
  return std::nullopt;
}

int64_t texture_bytes(const Document& document) {
  int64_t bytes = 0;
  ByName<uint8_t> is_counted;
  for (const RuntimeOp& op : document.ops) {
    for (const Name name : rendered_results(op)) {
      const Var* var = document.find_var(name);
      if (var && check_shape_limits(var->shape) && std::exchange(is_counted[var->texture()], 1) == 0)
        bytes += std::max<int64_t>(element_count(var->shape), 0) * kBytesPerValue;
    }
  }
  return bytes;
}

}  // namespace pdopt::paddlejs
