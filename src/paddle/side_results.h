// Results that an op has in Paddle and not in the graph, such as a pooling's indices.
#pragma once

#include "paddle/program.h"

namespace pdopt::paddle {

// Gives a better account of an undefined tensor that is such a result, or lies inside a block. Other problems pass
// through.
Diagnostic explain_side_result(const Program& program, Diagnostic problem);

}  // namespace pdopt::paddle
