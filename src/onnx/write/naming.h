// In ONNX a name stands for one tensor, and equal names of sizes promise equal sizes.
#pragma once

#include <map>

#include "onnx/write/network.h"

namespace pdopt::onnx {

// Gives every tensor a name of its own, which is the source model's wherever it can be. An output that is also an input
// or another output gets an Identity. Comes after Network::prune().
void assign_names(Network& network, const Wires& constants, Diagnostics& diagnostics);

// The names of the inputs' and outputs' open sizes, by their symbols.
std::map<int64_t, std::string> name_open_sizes(const Network& network);

}  // namespace pdopt::onnx
