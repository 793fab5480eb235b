// Cuts a graph into stages. All sizes within a stage follow from those of its inputs, so it can be planned before it
// runs. Most models are one stage; another begins after an op whose result has a size that depends on values.
#pragma once

#include "ops/op_def.h"

namespace pdopt::engine {

enum class Timing : uint8_t {
  kWhilePlanning,   // It needs nothing but sizes and weights.
  kWhileRunning,    // Its results' sizes are known while planning.
  kSizedByRunning,  // Its results are for later stages.
};

struct Stage {
  struct Input {
    const Value* value;
    // A few numbers that were computed from sizes. A plan may rely on them, and is for these values only.
    bool is_pinned;
  };

  std::vector<const Op*> ops;
  std::vector<Input> inputs;
  std::vector<const Value*> outputs;
  std::vector<const Value*> finished;  // What no later stage needs.
};

struct Schedule {
  std::vector<Stage> stages;
  // In the body of a loop, so many stages give the same results in every turn.
  size_t invariant_stages = 0;

  // By the ids of ops.
  std::vector<Timing> timings;
  std::vector<uint32_t> stage_of;
  // By the ids of values: whether it is among the outputs of its stage.
  std::vector<bool> leaves_stage;
};

// The first `varying_inputs` inputs of the graph change from turn to turn of a loop.
Schedule schedule_of(const Graph& graph, size_t varying_inputs);

}  // namespace pdopt::engine
