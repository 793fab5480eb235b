// ONNX, as ONNX Runtime runs it, as a target.
#pragma once

#include "onnx/write/writer.h"

namespace pdopt::onnx {

std::unique_ptr<Target> make_target(WriteOptions options);

}  // namespace pdopt::onnx
