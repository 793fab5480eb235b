#pragma once

#include "paddlejs/write/tensor_table.h"

namespace pdopt::paddlejs {

// The runtime hands a new image to one op only, and starts an op only when a computed tensor arrives. This leaves the
// image one reader, which comes first, and has each op that reads nothing but weights wait for that reader.
void meet_scheduling_rules(Document& document, TensorTable& tensors);

// An op that copies `from` to `to`.
RuntimeOp copying_op(Name from, Name to);

}  // namespace pdopt::paddlejs
