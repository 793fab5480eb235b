#include "onnx/read/tensors.h"

#include <algorithm>

#include "base/half.h"
#include "base/strings.h"

namespace pdopt::from_onnx {
namespace {

Diagnostic wrong_length(const TensorType& type) {
  return error("invalid-model", cat("its values do not fill its shape ", type.shape));
}

template <typename Numbers>
Result<Tensor> from_list(const TensorType& type, const Numbers& numbers) {
  if (numbers.size() != element_count(type.shape)) return wrong_length(type);
  Tensor tensor(type);
  for (int i = 0; i < numbers.size(); ++i) {
    if constexpr (std::is_integral_v<typename Numbers::value_type>) {
      tensor.set_int(i, numbers[i]);
    } else {
      tensor.set(i, numbers[i]);
    }
  }
  return tensor;
}

Result<Tensor> stored_values(const TensorProto& tensor, const Bytes* raw_data, const TensorType& type) {
  if (raw_data)
    return std::ssize(*raw_data) == byte_size(type) ? Result<Tensor>(Tensor(type, *raw_data)) : wrong_length(type);
  if (tensor.has_raw_data()) {
    if (std::ssize(tensor.raw_data()) != byte_size(type)) return wrong_length(type);
    return Tensor(type, Bytes::copy_of(tensor.raw_data()));
  }
  if (type.dtype == DType::kFloat32) return from_list(type, tensor.float_data());
  if (type.dtype == DType::kFloat64) return from_list(type, tensor.double_data());
  return type.dtype == DType::kInt64 ? from_list(type, tensor.int64_data()) : from_list(type, tensor.int32_data());
}

Attribute value_of(const AttributeProto& attribute) {
  switch (attribute.type()) {
    case AttributeProto::INT:
      return attribute.i();
    case AttributeProto::FLOAT:
      return double{attribute.f()};
    case AttributeProto::STRING:
      return attribute.s();
    case AttributeProto::INTS:
      return Ints(attribute.ints().begin(), attribute.ints().end());
    case AttributeProto::FLOATS:
      return Floats(attribute.floats().begin(), attribute.floats().end());
    case AttributeProto::STRINGS: {
      std::string joined;
      for (const std::string& each : attribute.strings()) joined += cat(joined.empty() ? "" : " ", each);
      return joined;
    }
    default:
      return RawJson{"{}"};
  }
}

}  // namespace

std::optional<DType> widened_dtype(int64_t element_type) {
  return element_type == TensorProto::FLOAT16 ? DType::kFloat32 : onnx::dtype_of(element_type);
}

std::string element_type_name(int64_t element_type) {
  const bool is_named = element_type > 0 && element_type <= TensorProto::DataType_MAX;
  return is_named ? TensorProto::DataType_Name(static_cast<int>(element_type)) : cat("the type ", element_type);
}

Result<TensorType> type_of(const TensorProto& tensor) {
  const Shape shape(tensor.dims().begin(), tensor.dims().end());
  if (!is_static(shape)) return error("invalid-shape", cat("its shape cannot be ", shape));
  TRY(check_shape_limits(shape));
  return TensorType{*widened_dtype(tensor.data_type()), shape};
}

Result<Tensor> values_of(const TensorProto& tensor, const Bytes* raw_data) {
  const TensorType type = TRY(type_of(tensor));
  if (tensor.data_type() != TensorProto::FLOAT16) return stored_values(tensor, raw_data, type);
  const Tensor bits = TRY(stored_values(tensor, raw_data, {DType::kInt16, type.shape}));
  Tensor widened(type);
  std::ranges::transform(bits.values<uint16_t>(), widened.mutable_floats().begin(), half_value);
  return widened;
}

std::optional<Shape> declared_shape(const ValueInfoProto& info) {
  if (!info.type().tensor_type().has_shape()) return std::nullopt;
  Shape shape;
  for (const auto& dim : info.type().tensor_type().shape().dim())
    shape.push_back(dim.has_dim_value() && dim.dim_value() >= 0 ? dim.dim_value() : kUnknown);
  return shape;
}

bool has_unnamed_open_size(const ValueInfoProto& info) {
  return std::ranges::any_of(info.type().tensor_type().shape().dim(), [](const auto& dim) {
    return dim.has_dim_value() ? dim.dim_value() < 0 : dim.dim_param().empty();
  });
}

Attributes attributes_of(const NodeProto& node) {
  Attributes attrs;
  for (const AttributeProto& attribute : node.attribute()) attrs.set(Word::of(attribute.name()), value_of(attribute));
  return attrs;
}

}  // namespace pdopt::from_onnx
