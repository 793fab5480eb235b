// Stores a written model's weights in fewer bits, as far as its answers allow. Each format lists its weights, has them
// narrowed here, and writes them.
#pragma once

#include <map>

#include "packing/narrowing.h"

namespace pdopt {

struct PackOptions {
  Width precision = Width::kHalf;
  std::optional<double> max_error;
  InputMaker make_inputs;
  bool inputs_are_real = false;
  std::function<void(int64_t evaluations)> progress;
};

struct PackReport {
  Errors errors;
  double good_error = 0;    // What was asked for, or else the default.
  std::string worst_input;  // Filled in by whoever made the inputs.
  bool inputs_are_real = false;
  bool complete = true;  // False if an op could not be evaluated.
  std::map<Width, int64_t> tensors;
  double int8_share = 0;  // Of the multiplications, those in layers that may compute in int8.
  int64_t float_bytes = 0;
  int64_t bytes = 0;
};

// What one op does with a weight.
enum class WeightRole : uint8_t {
  kFactor,   // A filter or a matrix.
  kOperand,  // A bias, or one side of a sum or a product.
  kOther,
};

// The narrowest width that such a use allows. `is_unseen` says that the meter could not evaluate the op.
Width narrowest_for(WeightRole role, int64_t count, bool is_unseen);

// What layers that compute in int8 may do to the errors.
Budget arithmetic_budget(const PackOptions& options);

// Changes how the weights are stored. `then` may make further choices, before the report is made.
Result<PackReport> choose_widths(std::vector<Weight>& weights, ErrorMeter& meter, const PackOptions& options,
                                 StoredSize size_of, Diagnostics& diagnostics,
                                 const std::function<Status(PackReport&)>& then = {});

}  // namespace pdopt
