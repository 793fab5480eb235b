// An exporter that knows the input's size writes constants where the source code asked for a size. At another size
// most of them make the model invalid. This finds those that leave it valid, and wrong.
#pragma once

#include "ir/graph.h"

namespace pdopt {

// The graphs are one file, read at its own input size and at another. Gives the first op that does not follow.
std::optional<Diagnostic> find_fixed_size(const Graph& original, const Graph& resized);

Diagnostic cannot_change_input_shape(std::string_view why);

}  // namespace pdopt
