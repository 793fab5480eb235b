// Gives a Paddle.js document of any year Paddle's meaning.
#pragma once

#include "ir/model.h"
#include "paddlejs/faults/faults.h"

namespace pdopt::paddlejs {

struct Source {
  Document document;  // Without the weights that are in chunks.
  MeantShapes meant_shapes;
  std::vector<std::string> chunk_files;
};

// `name` is the JSON file's, and the chunks are beside it. Fills in `source`, which is what `check` examines.
Result<Model> read_model(const Json& json, const std::string& name, const InputFiles& files, const ReadOptions& options,
                         Source& source, Diagnostics& diagnostics);

}  // namespace pdopt::paddlejs
