// One weight in its narrow form. These are the bytes of a packed Paddle.js model, which docs/weights.md describes and
// js/loader/expand.ts reads too.
#pragma once

#include <bit>

#include "ir/tensor.h"

namespace pdopt {

enum class Width : uint8_t { kInt8 = 8, kHalf = 16, kFloat = 32 };

// "int8", "f16" or "f32".
std::string_view width_name(Width width);
std::optional<Width> width_named(std::string_view name);

// With scales, the values form `rows` by `columns` equal runs, and each is multiplied by the scales of its row and
// its column. Without, both are zero.
struct Encoding {
  Width width = Width::kFloat;
  int64_t rows = 0;
  int64_t columns = 0;

  int64_t bytes_for(int64_t count) const;
};

struct StoredTensor {
  Encoding encoding;
  Bytes bytes;
};

inline uint16_t word_at(const uint8_t* bytes, size_t index) { return bytes[2 * index] | (bytes[2 * index + 1] << 8); }

// Counted through the scales of the rows, and then those of the columns.
inline float scale_at(const StoredTensor& stored, size_t index) {
  return std::bit_cast<float>(uint32_t{word_at(stored.bytes.data(), index)} << 16);
}

// Calls visit(index, scale) for each of `count` values.
template <typename Visit>
void for_each_scale(const StoredTensor& stored, size_t count, Visit visit) {
  const auto rows = static_cast<size_t>(stored.encoding.rows);
  const auto columns = static_cast<size_t>(stored.encoding.columns);
  const size_t run = rows == 0 ? count : count / rows / columns;
  for (size_t i = 0; i < count;) {
    const double scale =
        rows == 0 ? 1 : double{scale_at(stored, i / run / columns)} * scale_at(stored, rows + i / run % columns);
    for (const size_t end = i + run; i < end; ++i) visit(i, scale);
  }
}

Tensor expanded(const StoredTensor& stored, const Shape& shape);

}  // namespace pdopt
