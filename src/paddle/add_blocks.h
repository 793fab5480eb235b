// Adds a loop or a branch of a Paddle model to the graph, with its blocks.
#pragma once

#include "importer/importer.h"
#include "paddle/program.h"

namespace pdopt::paddle {

Status add_op_with_blocks(Importer& importer, const Program& program, size_t index);

}  // namespace pdopt::paddle
