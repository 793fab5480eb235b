// Narrower weights: the step after writing.
#pragma once

#include "driver/load.h"

namespace pdopt {

// Replaces the float32 files in `written`. `source` is the input, if that is a Paddle.js model.
Result<PackReport> apply_precision(const Request& request, const std::optional<paddlejs::Source>& source,
                                   Written& written, Diagnostics& diagnostics);

}  // namespace pdopt
