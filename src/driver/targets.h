// The one list of targets, and of their passes.
#pragma once

#include "driver/load.h"
#include "passes/target.h"

namespace pdopt {

// Every target, set up for this request and, if there is one yet, for this model.
std::vector<std::unique_ptr<Target>> all_targets(const Request& request, const Loaded* loaded = nullptr);
// The one that the request names.
std::unique_ptr<Target> target_for(const Request& request, const Loaded* loaded = nullptr);

// Null unless a runtime loads the model's own file as it is.
std::unique_ptr<RuntimeFile> runtime_file_of(const Request& request, const Loaded& loaded);

// The name under which readers' removal of dead ops is reported.
inline constexpr Pass kDeadOpsPass{"remove-dead-ops", "Drops the ops, tensors and weights that no output needs.",
                                   nullptr, true};

// Both give each pass once, in the order in which they first run.
std::vector<Pass> passes_of(const Target& target);
std::vector<Pass> all_passes();

}  // namespace pdopt
