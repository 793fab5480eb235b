// PIR's ops in the spelling of .pdmodel files, which is the one that the importer knows.
#pragma once

#include "paddle/program.h"

namespace pdopt::paddle {

// Behind each PIR value are no tensors for an operand that is left out, and several for a list.
struct PirOp {
  Word name;
  bool is_custom = false;  // From a dialect other than Paddle's own, so its name tells us nothing.
  std::vector<Names> operands;
  std::vector<Names> results;
  Attributes attrs;
};

// An op that we do not know keeps its name and attributes, with every operand in "X" and every result in "Out".
OpDesc translate(const PirOp& op, const Program& program);

// Which operand the op overwrites with its first result, if any.
std::optional<size_t> overwritten_operand(const PirOp& op);

}  // namespace pdopt::paddle
