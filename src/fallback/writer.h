// Cuts a graph into parts, and finds out by trying which ops the runtime cannot run.
#pragma once

#include "paddlejs/write/writer.h"

namespace pdopt::fallback {

struct WriteOptions {
  paddlejs::WriteOptions gpu;
  std::set<std::string, std::less<>> disabled_passes;
  std::string source_file;  // The model's own file, if it is in parts already.
};

Result<Written> write_model(const Model& model, const WriteOptions& options, Diagnostics& diagnostics);

}  // namespace pdopt::fallback
