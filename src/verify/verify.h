// Does the output give the input's answers, in its outputs and in every inner tensor that it kept?
#pragma once

#include "ir/model.h"
#include "ir/runtime_file.h"
#include "packing/choose_widths.h"

namespace pdopt {

enum class Verdict : uint8_t {
  kVerified,
  kPartial,       // An op could not be evaluated.
  kInconclusive,  // The answer is NaN, or does not depend on the input.
  kLossy,         // The packed weights move the answer by more than was allowed.
};

struct Verification {
  Verdict verdict = Verdict::kVerified;
  double difference = 0;  // The largest, relative to its tensor's largest value.
  int64_t tensors = 0;    // How many were compared.
  bool complete = true;   // False if the verdict on the float32 weights was partial or inconclusive.
  std::optional<double> half_float_error;
  bool is_safe_in_half_floats = false;
};

// The graph after some of the conversion's rewrites.
struct PartlyRewritten {
  Graph graph;
  int64_t rewrites = 0;
  std::string_view last_pass;
};

struct Conversion {
  Model original;
  Model result;                              // As read back from the written files.
  std::unique_ptr<RuntimeFile> result_file;  // Null if no runtime with half floats loads them.
  // Runs the passes on the original again, and stops after this many rewrites.
  std::function<Result<PartlyRewritten>(int64_t rewrites)> repeat;
};

using VerifyProgress = std::function<void(int64_t done, int64_t total)>;

// A mismatch names the first tensor that differs and the pass that changed it. Ops that cannot be evaluated add a
// warning, and so does an answer that proves nothing.
Result<Verification> verify(Conversion conversion, std::span<const Tensor> samples, const VerifyProgress& progress,
                            Diagnostics& diagnostics);

// Makes a verdict on the float32 weights one on the packed weights, which are what the user gets.
void account_for_packing(const PackReport& packing, Verification& verification);

}  // namespace pdopt
