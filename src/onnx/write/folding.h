#pragma once

#include "onnx/write/network.h"
#include "ops/op_def.h"

namespace pdopt::onnx {

// Runs one of our own ops on constants, given in the order of its slots. Empty if an input is not a constant, or if the
// result would grow the file. So a mapper states a formula once, and what fixed sizes decide of it costs no node.
Wire folded(OpType op_type, const Wires& inputs, Attributes attrs = {});

}  // namespace pdopt::onnx
