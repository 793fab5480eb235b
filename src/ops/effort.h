// How long evaluation would take, so that a small file cannot ask for hours of it.
#pragma once

#include "ir/graph.h"

namespace pdopt {

// In steps of about one multiplication in a matrix product. A size that is open counts as 1.
double evaluation_steps(const Op& op);
double evaluation_steps(const Graph& graph);

}  // namespace pdopt
