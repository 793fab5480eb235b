// Many phones keep every texture in half floats. Shaders still compute in float32, so only what is stored is rounded.
#pragma once

#include <set>

#include "ir/runtime_file.h"
#include "verify/trace.h"

namespace pdopt {

// Another input can easily show twice as much, and from 0.02 on users notice.
inline constexpr double kNotableHalfError = 0.01;

struct Breakage {
  Name tensor;
  std::string_view how;
};

// What half floats do to the answer for one input.
struct HalfFloatTrial {
  struct Output {
    double largest;  // The largest magnitude in the exact answer.
    double error;    // Relative to that.
  };

  std::vector<Output> outputs;
  double changed_choices = 0;        // The share of its detections or labels.
  std::optional<Breakage> breakage;  // The first tensor that breaks, if an output is notably off.
};

// Evaluates a Paddle.js model both exactly and as such a phone would.
class HalfFloatDevice {
 public:
  // It puts other values into the weights of `graph`.
  HalfFloatDevice(Graph& graph, const RuntimeFile& file);

  Result<HalfFloatTrial> try_input(const std::vector<Tensor>& inputs);

 private:
  struct Run {
    Trace trace;
    std::vector<Tensor> outputs;
    std::optional<Breakage> breakage;
  };

  struct Weight {
    Value* value;
    Tensor exact;
    Tensor stored;
  };

  Result<Run> run_exactly(const std::vector<Tensor>& inputs);
  Result<Run> run_in_half_floats(const std::vector<Tensor>& inputs);
  std::optional<Breakage> first_breakage(const Run& exact, const Run& actual) const;

  const Graph& graph_;
  std::set<const Value*> outputs_;
  const RuntimeFile& file_;
  std::vector<Weight> weights_;
  std::optional<Breakage> broken_weight_;
};

}  // namespace pdopt
