// Ops and attributes that the graph does without, spelled with the ones that it has.
#pragma once

#include "ops/builder.h"

namespace pdopt {

bool has_expansion(Word type);

// Adds a respelled op as one or more ops of the graph, and gives its results.
Result<Values> add_expanded(Builder& builder, OpSpec spec);

}  // namespace pdopt
