// How the runtime keeps a tensor in a texture, and what a shader gets when it reads one.
#pragma once

#include <array>

#include "paddlejs/format/document.h"
#include "paddlejs/runtime/runtime.h"

namespace pdopt::paddlejs {

// The longest side of a texture on many phones. Other devices allow more, and then lay large tensors out differently.
inline constexpr int64_t kTextureSide = 4096;
inline constexpr int64_t kTextureValues = kTextureSide * kTextureSide;
inline constexpr std::array<int64_t, 3> kTextureSides{kTextureSide, 8192, 16384};
// How many textures one shader can read on most devices, and how many WebGL 1 promises.
inline constexpr size_t kTextureUnits = 16;
inline constexpr size_t kPromisedTextureUnits = 8;
// A result keeps one value in each RGBA float32 texel.
inline constexpr int64_t kBytesPerValue = 16;

// Four dimensions: with leading ones added, or with the leading dimensions merged.
Shape four_dimensional(const Shape& shape);

// A position in a shape padded to four dimensions.
using Position = std::array<int64_t, 4>;

struct Texture {
  std::array<int64_t, 4> shape;  // Padded to four dimensions.
  int64_t width;
  int64_t height;

  // Nothing if the runtime finds no layout within `side`.
  static std::optional<Texture> of(const Shape& shape, int64_t side = kTextureSide, Runtime runtime = Runtime::kLast);

  // The index of the value that a shader reads at `position`. Outside the shape, columns wrap and rows clamp.
  int64_t read(const Position& position) const;
};

inline bool fits_texture(const Shape& shape) { return Texture::of(shape).has_value(); }

// Whether mul and div compile with a second operand of this shape, on every device: their shaders compare an integer
// with the quotient of the texture's height by the tensor's.
bool can_be_factor(const Shape& shape, Runtime runtime = Runtime::kLast);

// A shape [1, 1, rows, columns] with exactly `count` values that fits a texture, if there is one.
std::optional<Shape> flat_shape(int64_t count);

// The memory of all results. A texture that several share counts once.
int64_t texture_bytes(const Document& document);

}  // namespace pdopt::paddlejs
