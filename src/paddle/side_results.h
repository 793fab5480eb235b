// Results that an op has in Paddle and not in the graph, such as a pooling's indices or the number of detections.
#pragma once

#include "paddle/program.h"

namespace pdopt::paddle {

// The model's outputs, without those that only count or number the rows of a multiclass_nms.
Names outputs_without_nms_counts(const Program& program, Diagnostics& diagnostics);

// Gives a better account of an undefined tensor that is such a result. Other problems pass through.
Diagnostic explain_side_result(const Program& program, Diagnostic problem);

}  // namespace pdopt::paddle
