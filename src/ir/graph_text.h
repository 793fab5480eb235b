#pragma once

#include "ir/graph.h"

namespace pdopt {

std::string graph_text(const Graph& graph);

}  // namespace pdopt
