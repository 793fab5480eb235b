// Reads the model's own graph, with the inputs and the outputs that the options ask for.
#pragma once

#include "onnx/format/source.h"
#include "onnx/read/parse.h"

namespace pdopt::from_onnx {

// Declares those in the source's frame too. `open_size`, if it is given, stands for each open size but the batch.
Result<Model> read_graph(const ParsedFile& parsed, const ReadOptions& options, onnx::Source& source,
                         Diagnostics& diagnostics, std::optional<int64_t> open_size = {});

}  // namespace pdopt::from_onnx
