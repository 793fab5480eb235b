// A Paddle file records the shape of every tensor. Where that contradicts the shape that we infer, we have misread the
// op or the file is damaged, and going on would give a wrong answer.
#pragma once

#include "importer/importer.h"
#include "paddle/program.h"

namespace pdopt::paddle {

// Comes before the op's results are bound to their names.
Status check_recorded_shapes(const Importer& importer, const Program& program, size_t index, const Values& results);

}  // namespace pdopt::paddle
