#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// What an op waits for: the first tensor of each slot, and every tensor of the lists that the runtime unpacks.
Names awaited_tensors(const RuntimeOp& op);
// What it tells others to be ready.
std::span<const Name> announced_tensors(const RuntimeOp& op);

// The indexes of the ops that the runtime runs, in its own order, from the feed on and without the fetch.
std::vector<size_t> running_order(const std::vector<RuntimeOp>& ops);

}  // namespace pdopt::paddlejs
