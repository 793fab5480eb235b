// Stores a written model's weights in fewer bits, as far as its answers allow.
#pragma once

#include "packing/choose_widths.h"

namespace pdopt::paddlejs {

// Weights by name, as the source model had them packed. Those whose values are the same are not rounded twice.
using PackedWeights = std::map<std::string, StoredTensor>;

// `written` holds model.json and its float32 chunks, and is changed to the packed files and their sizes.
Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes,
                        const PackedWeights& already_packed, Diagnostics& diagnostics);

}  // namespace pdopt::paddlejs
