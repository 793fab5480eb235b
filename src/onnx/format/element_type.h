#pragma once

#include "ir/shape.h"

namespace pdopt::onnx {

// ONNX's TensorProto.DataType.
int32_t element_type(DType dtype);

}  // namespace pdopt::onnx
