#include "ir/tensor.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pdopt {
namespace {

// Calls `action` with a zero of the C++ type that stores `dtype`.
template <typename Action>
auto with_storage_type(DType dtype, Action action) {
  switch (dtype) {
    case DType::kBool:
    case DType::kUInt8:
      return action(uint8_t{});
    case DType::kInt8:
      return action(int8_t{});
    case DType::kInt16:
      return action(int16_t{});
    case DType::kInt32:
      return action(int32_t{});
    case DType::kInt64:
      return action(int64_t{});
    case DType::kFloat64:
      return action(double{});
    default:
      return action(float{});
  }
}

}  // namespace

Tensor::Tensor(TensorType type) : type_(std::move(type)), bytes_(Bytes::zeroed(byte_size(type_))) {}

Tensor::Tensor(TensorType type, const Bytes& bytes) : type_(std::move(type)), bytes_(bytes) {
  if (reinterpret_cast<uintptr_t>(bytes.data()) % element_size(dtype()) != 0) bytes_ = Bytes::copy_of(bytes.text());
}

Tensor Tensor::of_floats(Shape shape, std::span<const float> values) {
  Tensor tensor({DType::kFloat32, std::move(shape)});
  std::ranges::copy(values, tensor.mutable_floats().begin());
  return tensor;
}

Tensor Tensor::of_ints(const Ints& values) {
  Tensor tensor({DType::kInt64, {std::ssize(values)}});
  std::ranges::copy(values, tensor.mutable_values<int64_t>().begin());
  return tensor;
}

Tensor Tensor::filled(TensorType type, double value) {
  Tensor tensor(std::move(type));
  for (int64_t i = 0, size = tensor.size(); i < size; ++i) tensor.set(i, value);
  return tensor;
}

double Tensor::at(int64_t index) const {
  if (dtype() == DType::kFloat32) return floats()[index];
  return with_storage_type(dtype(), [&]<typename T>(T) { return static_cast<double>(values<T>()[index]); });
}

int64_t Tensor::int_at(int64_t index) const {
  return dtype() == DType::kInt64 ? values<int64_t>()[index] : to_int(at(index));
}

void Tensor::set(int64_t index, double value) {
  if (dtype() == DType::kFloat32) {
    mutable_floats()[index] = static_cast<float>(value);
  } else if (dtype() == DType::kFloat64) {
    mutable_values<double>()[index] = value;
  } else {
    set_int(index, dtype() == DType::kBool ? static_cast<int64_t>(value != 0) : to_int(value));
  }
}

void Tensor::set_int(int64_t index, int64_t value) {
  if (dtype() == DType::kBool) value = value != 0 ? 1 : 0;
  with_storage_type(dtype(), [&]<typename T>(T) { mutable_values<T>()[index] = static_cast<T>(value); });
}

Ints Tensor::to_ints() const {
  Ints ints(size());
  for (size_t i = 0; i < ints.size(); ++i) ints[i] = int_at(static_cast<int64_t>(i));
  return ints;
}

Tensor Tensor::reshaped(Shape shape) const { return {{dtype(), std::move(shape)}, bytes_}; }

Tensor Tensor::cast(DType dtype) const {
  if (dtype == type_.dtype) return *this;
  Tensor result({dtype, shape()});
  for (int64_t i = 0, count = size(); i < count; ++i) {
    is_float(type_.dtype) ? result.set(i, at(i)) : result.set_int(i, int_at(i));
  }
  return result;
}

std::optional<double> Tensor::uniform_value() const {
  if (size() == 0) return std::nullopt;
  // All elements are the same exactly when shifting by one element changes nothing.
  const std::string_view bytes = bytes_.text();
  const size_t step = element_size(dtype());
  if (bytes.substr(step) != bytes.substr(0, bytes.size() - step)) return std::nullopt;
  return at(0);
}

bool Tensor::operator==(const Tensor& other) const {
  return type_ == other.type_ && bytes_.text() == other.bytes_.text();
}

}  // namespace pdopt
