// Narrower weights for a written ONNX file.
#pragma once

#include "packing/choose_widths.h"

namespace pdopt::onnx {

// `written` holds model.onnx, and is changed to the smaller file. Its inputs, its outputs and its arithmetic stay as
// they are.
Result<PackReport> pack(Written& written, const PackOptions& options, Diagnostics& diagnostics);

}  // namespace pdopt::onnx
