// Narrower weights: the step after writing.
#pragma once

#include "driver/request.h"
#include "passes/target.h"

namespace pdopt {

// Replaces the float32 files in `written`.
Result<PackReport> apply_precision(const Request& request, const Target& target, Written& written,
                                   Diagnostics& diagnostics);

}  // namespace pdopt
