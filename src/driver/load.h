// Finds the model among the user's files, by content, and hands it to its reader.
#pragma once

#include "driver/request.h"

namespace pdopt {

namespace onnx {
struct Source;
}
namespace paddlejs {
struct Source;
}

struct Loaded {
  Model model;
  // What a reader keeps of the file for its own format. driver/targets.cpp hands it back, and nothing else looks at it.
  std::shared_ptr<const paddlejs::Source> paddlejs;
  std::shared_ptr<const onnx::Source> onnx;
  bool is_in_parts = false;
};

Result<Loaded> load(const InputFiles& files, const std::string& entry, const ReadOptions& options,
                    Diagnostics& diagnostics);

}  // namespace pdopt
