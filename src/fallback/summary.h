// The summary of a model in parts is the sum of theirs.
#pragma once

#include "ir/summary.h"

namespace pdopt::fallback {

// For a part that runs on the CPU.
Summary summary_of(const Graph& graph, bool list_nodes);

// Adds the part's ops and its GPU memory.
void add_to_summary(Summary& whole, const Summary& part);

}  // namespace pdopt::fallback
