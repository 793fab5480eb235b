// Reads an ONNX file into the graph.
#pragma once

#include <memory>

#include "ir/model.h"

namespace pdopt {

namespace onnx {
struct Source;
}

namespace from_onnx {

// `name` is the model's own file. `source` gets what the ONNX writer needs to put back.
Result<Model> read_model(const std::string& name, const InputFiles& files, const ReadOptions& options,
                         std::shared_ptr<const onnx::Source>& source, Diagnostics& diagnostics);

}  // namespace from_onnx
}  // namespace pdopt
