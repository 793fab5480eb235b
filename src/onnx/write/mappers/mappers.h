#pragma once

#include "onnx/write/mapping.h"

namespace pdopt::onnx {

// Null if the op has none.
Mapper find_mapper(OpType op_type);

}  // namespace pdopt::onnx
