// Reads what print_graph() writes. The types of a known op's results may be left out, as they are inferred.
#pragma once

#include "ir/graph.h"

namespace pdopt {

// A weight that the text gives no values for is an unread one.
Result<Graph> parse_graph(std::string_view text);

// Reads what store_graph() gives, with its weights end to end. Its open sizes are apart from those of `neighbour`.
Result<Graph> parse_stored_graph(std::string_view text, const Bytes& weights, const Graph& neighbour);

}  // namespace pdopt
