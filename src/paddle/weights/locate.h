// Finds the files that hold a Paddle model's weights.
#pragma once

#include "base/files.h"
#include "paddle/program.h"

namespace pdopt::paddle {

struct WeightFiles {
  enum class Layout : uint8_t { kNone, kCombined, kOnePerTensor };

  Layout layout = Layout::kNone;
  std::string name;  // The combined file, or the folder of the others.
};

Result<WeightFiles> locate_weights(const Program& program, const std::string& model_file, const InputFiles& files);

// Says what is missing or, if it can tell, what was given in its place.
Diagnostic explain_missing_weights(const std::string& model_file, const InputFiles& files);

}  // namespace pdopt::paddle
