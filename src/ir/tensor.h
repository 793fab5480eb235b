#pragma once

#include <optional>
#include <span>

#include "base/bytes.h"
#include "ir/shape.h"

namespace pdopt {

// Values with a static shape. Copies share their bytes, so only a tensor's maker writes to it.
class Tensor {
 public:
  Tensor() = default;
  // Filled with zeros.
  explicit Tensor(TensorType type);
  // Shares `bytes`, which hold exactly the values, unless they are misaligned.
  Tensor(TensorType type, const Bytes& bytes);

  // For a caller that writes every value.
  static Tensor to_be_filled(const TensorType& type) { return {type, Bytes::to_be_filled(byte_size(type))}; }
  static Tensor of_floats(Shape shape, std::span<const float> values);
  // Rank 1, kInt64.
  static Tensor of_ints(const Ints& values);
  static Tensor filled(TensorType type, double value);

  const TensorType& type() const { return type_; }
  DType dtype() const { return type_.dtype; }
  const Shape& shape() const { return type_.shape; }
  int64_t size() const { return static_cast<int64_t>(bytes_.size() / element_size(dtype())); }
  const Bytes& bytes() const { return bytes_; }
  uint8_t* mutable_bytes() { return bytes_.mutable_data(); }

  // T is the C++ type of dtype().
  template <typename T>
  std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes_.data()), bytes_.size() / sizeof(T)};
  }
  template <typename T>
  std::span<T> mutable_values() {
    return {reinterpret_cast<T*>(bytes_.mutable_data()), bytes_.size() / sizeof(T)};
  }
  std::span<const float> floats() const { return values<float>(); }
  std::span<float> mutable_floats() { return mutable_values<float>(); }

  // Access for any element type. Conversions are C++'s: towards zero, and wrapping for narrower integers.
  double at(int64_t index) const;
  int64_t int_at(int64_t index) const;
  void set(int64_t index, double value);
  void set_int(int64_t index, int64_t value);
  Ints to_ints() const;

  Tensor reshaped(Shape shape) const;
  Tensor cast(DType dtype) const;
  // The value of all elements, if they are the same.
  std::optional<double> uniform_value() const;

  bool operator==(const Tensor& other) const;

 private:
  TensorType type_;
  Bytes bytes_;
};

}  // namespace pdopt
