#include "ir/shape.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/limits.h"

namespace pdopt {
namespace {

struct DTypeFacts {
  std::string_view name;
  size_t size;
  int64_t code;
};

// In the order of DType.
constexpr std::array<DTypeFacts, 8> kDTypes{{{"bool", 1, 0},
                                             {"int8", 1, 21},
                                             {"uint8", 1, 20},
                                             {"int16", 2, 1},
                                             {"int32", 4, 2},
                                             {"int64", 8, 3},
                                             {"float32", 4, 5},
                                             {"float64", 8, 6}}};
constexpr int64_t kFloat16Code = 4;
constexpr int64_t kBFloat16Code = 22;
// Far above every limit, and small enough to be multiplied by an element size.
constexpr int64_t kSaturatedCount = int64_t{1} << 50;
constexpr int64_t kSafeFactor = int64_t{1} << 25;  // No two sizes below it reach that.

}  // namespace

size_t element_size(DType dtype) { return kDTypes[static_cast<size_t>(dtype)].size; }
std::string_view dtype_name(DType dtype) { return kDTypes[static_cast<size_t>(dtype)].name; }
int64_t dtype_code(DType dtype) { return kDTypes[static_cast<size_t>(dtype)].code; }

std::optional<DType> dtype_named(std::string_view name) {
  for (int index = 0; index <= static_cast<int>(DType::kFloat64); ++index) {
    if (const auto dtype = static_cast<DType>(index); dtype_name(dtype) == name) return dtype;
  }
  return std::nullopt;
}

std::optional<DType> dtype_from_code(int64_t code) {
  if (code == kFloat16Code || code == kBFloat16Code) return DType::kFloat32;
  const auto found = std::ranges::find(kDTypes, code, &DTypeFacts::code);
  if (found == kDTypes.end()) return std::nullopt;
  return static_cast<DType>(found - kDTypes.begin());
}

bool is_static(const Shape& shape) { return std::ranges::all_of(shape, is_known); }
bool has_symbols(const Ints& numbers) { return std::ranges::any_of(numbers, is_symbol); }

int64_t element_count(std::span<const int64_t> dims) {
  int64_t count = 1;
  for (const int64_t dim : dims) {
    if (!is_known(dim)) return kUnknown;
    const bool saturates = (count | dim) >= kSafeFactor && dim > 0 && count > kSaturatedCount / dim;
    count = saturates ? kSaturatedCount : count * dim;
  }
  return count;
}

int64_t element_count(const Shape& shape, int64_t begin, int64_t end) {
  return element_count(std::span(shape).subspan(begin, end - begin));
}

Ints strides_of(const Shape& shape) {
  Ints strides(shape.size(), 1);
  for (int64_t axis = rank(shape) - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Shape with_leading_ones(const Shape& shape, int64_t to_rank) {
  Shape padded(std::max(rank(shape), to_rank), 1);
  std::ranges::copy_backward(shape, padded.end());
  return padded;
}

Shape without_leading_ones(const Shape& shape) {
  return {std::ranges::find_if(shape, [](int64_t dim) { return dim != 1; }), shape.end()};
}

Shape with_dim(Shape shape, int64_t axis, int64_t size) {
  shape[axis] = size;
  return shape;
}

Ints iota(int64_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::string shape_text(const Shape& shape) {
  std::string text = "[";
  for (const int64_t dim : shape) text += cat(text.size() > 1 ? "," : "", is_known(dim) ? cat(dim) : "?");
  return text + "]";
}

Status check_shape_limits(const Shape& shape) {
  if (rank(shape) > limits::kRank) {
    return limit_exceeded(cat("its shape has ", shape.size(), " dimensions; the limit is ", limits::kRank),
                          limits::kRank);
  }
  double at_least = 1;
  for (const int64_t dim : shape) at_least *= static_cast<double>(std::max<int64_t>(dim, 1));
  if (at_least > limits::kTensorElements) {
    return error("limit-exceeded", cat("its shape ", shape_text(shape), " is too large: a tensor can have at most ",
                                       limits::kTensorElements, " values"));
  }
  return kOk;
}

int64_t byte_size(const TensorType& type) {
  return element_count(type.shape) * static_cast<int64_t>(element_size(type.dtype));
}

}  // namespace pdopt
