// In a file, the body of a loop or a branch reads and overwrites variables of the blocks around it. This lists all of
// that among the op's inputs and results, so that each block stands alone.
#pragma once

#include "paddle/program.h"

namespace pdopt::paddle {

void close_blocks(Program& program);

}  // namespace pdopt::paddle
