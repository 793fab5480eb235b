// Element types and shapes. A dimension is a size, or a symbol for a size that is not known yet.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/numbers.h"

namespace pdopt {

// Readers widen half floats to kFloat32.
enum class DType : uint8_t { kBool, kInt8, kUInt8, kInt16, kInt32, kInt64, kFloat32, kFloat64 };

size_t element_size(DType dtype);
std::string_view dtype_name(DType dtype);
std::optional<DType> dtype_named(std::string_view name);
inline bool is_float(DType dtype) { return dtype >= DType::kFloat32; }
// Paddle's VarType codes, as in the `dtype` attribute.
std::optional<DType> dtype_from_code(int64_t code);
int64_t dtype_code(DType dtype);

using Shape = Ints;

// What a shape rule answers when it cannot tell. The graph replaces it with a new symbol.
inline constexpr int64_t kUnknown = -1;
// Symbols count down from here, clear of the negative numbers that attributes use. Equal symbols are equal sizes.
inline constexpr int64_t kFirstSymbol = -(int64_t{1} << 52);

inline bool is_known(int64_t dim) { return dim >= 0; }
inline bool is_symbol(int64_t number) { return number <= kFirstSymbol && number > 2 * kFirstSymbol; }
bool is_static(const Shape& shape);
bool has_symbols(const Ints& numbers);
// Whether the two can be the same size.
inline bool may_equal(int64_t a, int64_t b) { return a == b || !is_known(a) || !is_known(b); }

inline int64_t rank(const Shape& shape) { return static_cast<int64_t>(shape.size()); }
// kUnknown if a dimension is unknown. Saturates rather than overflows.
int64_t element_count(std::span<const int64_t> dims);
// The element count of dimensions [begin, end).
int64_t element_count(const Shape& shape, int64_t begin, int64_t end);
// Row-major strides, in elements.
Ints strides_of(const Shape& shape);
Shape with_leading_ones(const Shape& shape, int64_t to_rank);
Shape without_leading_ones(const Shape& shape);
Shape with_dim(Shape shape, int64_t axis, int64_t size);
// 0, 1, ..., count - 1.
Ints iota(int64_t count);

// As "[1,3,?,?]".
std::string shape_text(const Shape& shape);
// Refuses shapes past the limits on rank and size.
Status check_shape_limits(const Shape& shape);

struct TensorType {
  DType dtype = DType::kFloat32;
  Shape shape;

  bool operator==(const TensorType&) const = default;
};

// Only for static shapes.
int64_t byte_size(const TensorType& type);

}  // namespace pdopt
