// Which graphs and ops can be written for the runtime, and if not, why.
#pragma once

#include "paddlejs/write/writer.h"

namespace pdopt::paddlejs {

// No rewrite helps an op that has an open, empty or oversized tensor, or takes an attribute from a computed one. So
// lowering leaves it alone, and why_illegal() gives the reason.
bool can_be_lowered(const Op& op);

// Nothing if the op, as a lowered graph has it, can be written.
std::optional<Diagnostic> why_illegal(const Op& op, const WriteOptions& options);

// The runtime feeds exactly one image.
Status check_inputs(const Graph& graph);

}  // namespace pdopt::paddlejs
