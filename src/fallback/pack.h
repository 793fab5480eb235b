// Packs the parts for the GPU, each as a packed Paddle.js model. The error is that of the whole model.
#pragma once

#include "packing/choose_widths.h"

namespace pdopt::fallback {

// `source_file` is the one among `input` that the model was read from, if it was in parts already.
Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes, const InputFiles& input,
                        const std::string& source_file, Diagnostics& diagnostics);

}  // namespace pdopt::fallback
