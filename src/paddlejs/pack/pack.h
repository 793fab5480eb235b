// Stores a written model's weights in fewer bits, as far as its answers allow.
#pragma once

#include "paddlejs/pack/error_meter.h"
#include "paddlejs/pack/rounding.h"

namespace pdopt::paddlejs {

struct PackOptions {
  Width precision = Width::kHalf;
  std::optional<double> max_error;
  int64_t chunk_bytes = 0;
  InputMaker make_inputs;
  bool inputs_are_real = false;
  // Weights by name, as the source model had them packed. Those whose values are the same are not rounded twice.
  std::map<std::string, StoredTensor> already_packed;
  std::function<void(int64_t evaluations)> progress;
};

struct PackReport {
  Errors errors;
  double good_error = 0;    // What was asked for, or else the default.
  std::string worst_input;  // Filled in by whoever made the inputs.
  bool inputs_are_real = false;
  bool complete = true;  // False if an op could not be evaluated.
  std::map<Width, int64_t> tensors;
  int64_t float_bytes = 0;
  int64_t bytes = 0;
};

// `written` holds model.json and its float32 chunks, and is changed to the packed files and their sizes.
Result<PackReport> pack(Written& written, const PackOptions& options, Diagnostics& diagnostics);

}  // namespace pdopt::paddlejs
