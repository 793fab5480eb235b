// Reads what print_graph() writes. The types of a known op's results may be left out, as they are inferred.
#pragma once

#include "ir/graph.h"

namespace pdopt {

// A weight that the text gives no values for is an unread one.
Result<Graph> parse_graph(std::string_view text);

}  // namespace pdopt
