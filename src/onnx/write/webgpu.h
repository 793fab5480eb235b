#pragma once

#include "ir/summary.h"

namespace pdopt::onnx {

// Names the nodes that ONNX Runtime Web's WebGPU provider has no kernel for, and so runs on the CPU.
Diagnostics find_webgpu_fallbacks(const Summary& written);

}  // namespace pdopt::onnx
