// Decides how wide each weight stays.
#pragma once

#include "packing/error_meter.h"
#include "packing/rounding.h"

namespace pdopt {

struct Weight {
  Tensor exact;
  WeightUse use;
  Width narrowest;  // That its use allows.
  StoredTensor stored;
};

// What a weight takes in the file.
using StoredSize = int64_t (*)(const StoredTensor& stored);

// Errors that pass `is_good` are always accepted. Those that pass `is_bearable` are, for as long as the weights take
// more than `size_goal` bytes.
struct Budget {
  std::function<bool(const Errors&)> is_good;
  std::function<bool(const Errors&)> is_bearable = [](const Errors&) { return false; };
  int64_t size_goal = 0;
  StoredSize size_of = nullptr;
};

// Stores at `width` as many of the weights as the budget allows, those first that do least harm for the bytes that
// they save. Gives the errors that were measured with exactly that choice, or nothing if it changed no weight.
Result<std::optional<Errors>> narrow(std::vector<Weight>& weights, Width width, const Budget& budget,
                                     ErrorMeter& meter);

Tensors exact_values(const std::vector<Weight>& weights);
Tensors stored_values(const std::vector<Weight>& weights);
int64_t stored_bytes(const std::vector<Weight>& weights, StoredSize size_of);

}  // namespace pdopt
