#pragma once

#include "paddlejs/runtime/faults.h"

namespace pdopt::paddlejs {

// The indexes of the ops that the runtime runs, in its own order, from the feed on and without the fetch.
std::vector<size_t> running_order(const std::vector<RuntimeOp>& ops);

// Follows the runtime's scheduler, and finds where it would skip an op, answer with the wrong tensor, or show an op the
// previous image. `is_live` says whether the outputs need an op.
Diagnostics find_scheduling_faults(const Document& document, const std::vector<bool>& is_live);

}  // namespace pdopt::paddlejs
