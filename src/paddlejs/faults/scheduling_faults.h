#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Follows the runtime's scheduler, and finds where it would skip an op, answer with the wrong tensor, or show an op the
// previous image. `is_live` says whether the outputs need an op.
Diagnostics find_scheduling_faults(const Document& document, const std::vector<bool>& is_live);

}  // namespace pdopt::paddlejs
