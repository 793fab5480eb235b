// Decides how wide each weight stays.
#pragma once

#include "paddlejs/pack/error_meter.h"
#include "paddlejs/pack/rounding.h"

namespace pdopt::paddlejs {

struct Weight {
  Tensor exact;
  WeightUse use;
  Width narrowest;  // That its use allows.
  StoredTensor stored;
};

// Errors that pass `is_good` are always accepted. Those that pass `is_bearable` are, for as long as the weights take
// more than `size_goal` bytes.
struct Budget {
  std::function<bool(const Errors&)> is_good;
  std::function<bool(const Errors&)> is_bearable = [](const Errors&) { return false; };
  int64_t size_goal = 0;
};

// Stores at `width` as many of the weights as the budget allows, those first that do least harm for the bytes that
// they save. Gives the errors that were measured with exactly that choice, or nothing if it changed no weight.
Result<std::optional<Errors>> narrow(std::vector<Weight>& weights, Width width, const Budget& budget,
                                     ErrorMeter& meter);

int64_t stored_bytes(const std::vector<Weight>& weights);

}  // namespace pdopt::paddlejs
