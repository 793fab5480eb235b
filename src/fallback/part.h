// One stage of a placement, as a graph of its own.
#pragma once

#include "fallback/placement.h"
#include "ir/summary.h"

namespace pdopt::fallback {

struct Part {
  bool is_on_gpu = false;
  // The origin of each op is the id of the op that it was copied from.
  Graph graph;
  // By the names under which parts hand tensors to each other.
  std::vector<NamedType> inputs;
  std::vector<NamedType> outputs;
};

Name handover_name(const Value* value);

// A part with no outputs has nothing to do.
Result<Part> extract_part(const Graph& whole, const Placement& placement, Stage stage);

}  // namespace pdopt::fallback
