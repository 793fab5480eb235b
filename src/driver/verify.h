// Does the output give the input's answers, in its outputs and in every inner tensor that it kept?
#pragma once

#include "driver/request.h"

namespace pdopt {

// Evaluates the input model, and `written` as read back. A mismatch names the first tensor that differs and the pass
// that changed it. Ops that cannot be evaluated add a warning, and so does an answer that proves nothing. ONNX cannot
// be read back, so there the graph that it was written from stands in for it.
Result<Verification> verify(const Request& request, const OutputFiles& written, Diagnostics& diagnostics);

// Makes a verdict on the float32 weights one on the packed weights, which are what the user gets.
void account_for_packing(const PackReport& packing, Verification& verification);

}  // namespace pdopt
