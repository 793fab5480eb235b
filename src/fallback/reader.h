// Joins the parts of a model into one graph again, so that it can be inspected, verified, evaluated and converted.
#pragma once

#include "base/json.h"
#include "fallback/manifest.h"
#include "ir/model.h"

namespace pdopt::fallback {

// The weights are always read, as a part for the CPU may take its sizes from them.
Result<Model> read_model(const Json& json, const std::string& name, const InputFiles& files, const ReadOptions& options,
                         Diagnostics& diagnostics);

// The one graph that the parts make up.
Result<Model> join_parts(const Manifest& manifest, bool list_nodes = false);

}  // namespace pdopt::fallback
