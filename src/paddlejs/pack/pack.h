// Stores a written model's weights in fewer bits, as far as its answers allow.
#pragma once

#include "packing/choose_widths.h"
#include "paddlejs/read/reader.h"

namespace pdopt::paddlejs {

// `written` holds model.json and its float32 chunks, and is changed to the packed files and their sizes.
// `source` is the model that was read from `input`, if that is a Paddle.js one.
Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes, const Source* source,
                        const InputFiles& input, Diagnostics& diagnostics);

}  // namespace pdopt::paddlejs
