// ONNX's tensors, types and attributes in the graph's terms. Half floats become float32.
#pragma once

#include "ir/attributes.h"
#include "ir/tensor.h"
#include "onnx/format/schema.h"

namespace pdopt::from_onnx {

// Nothing for strings, unsigned integers wider than a byte, and the rarer floats.
std::optional<DType> widened_dtype(int64_t element_type);
// As "UINT16".
std::string element_type_name(int64_t element_type);

// These two expect an element type that widened_dtype() has an answer for.
Result<TensorType> type_of(const TensorProto& tensor);
// `raw_data` stands for the message's own, if that was split off.
Result<Tensor> values_of(const TensorProto& tensor, const Bytes* raw_data = nullptr);

// kUnknown for each open size, and nothing if not even the rank is given.
std::optional<Shape> declared_shape(const ValueInfoProto& info);

// A list of strings is joined by spaces. A tensor or a graph is an empty object.
// An open size that is written as -1, or as nothing. ONNX Runtime Web reports both as 4294967295.
bool has_unnamed_open_size(const ValueInfoProto& info);

Attributes attributes_of(const NodeProto& node);

}  // namespace pdopt::from_onnx
