// Decides in which stage each op runs. Stages take turns on the CPU and on the GPU.
#pragma once

#include "ir/graph.h"

namespace pdopt::fallback {

using Stage = uint32_t;
// For an op that depends on no input. Each stage that needs its result computes it.
inline constexpr Stage kAnyStage = UINT32_MAX;

constexpr bool is_on_gpu(Stage stage) { return stage % 2 == 1; }

class Placement {
 public:
  // At first, only ops with blocks or open sizes are kept from the GPU.
  explicit Placement(const Graph& graph);

  // Takes effect at the next arrange(). False if the op was kept from the GPU already.
  bool keep_from_gpu(const Op& op);
  // Puts each op in the earliest stage that can run it.
  void arrange();

  // The last stage is on the CPU, and any stage may be empty.
  const std::vector<std::vector<const Op*>>& stages() const { return stages_; }
  // The stage whose part gives this value. Weights have none, and the model's inputs are there from the start.
  Stage stage_of(const Value* value) const { return value->producer ? stage_of_[value->producer->id] : kAnyStage; }
  bool is_constant(const Value* value) const {
    return value->producer ? stage_of(value) == kAnyStage : value->is_weight();
  }
  // The results of a stage that a later one reads, or that the model gives.
  Values results_of(Stage stage) const;

 private:
  void assign_stages();
  bool is_worth_the_gpu(Stage stage) const;

  std::vector<Op*> ops_;
  // Both by the id of an op.
  std::vector<bool> is_for_cpu_;
  std::vector<Stage> stage_of_;
  std::vector<std::vector<const Op*>> stages_;
};

}  // namespace pdopt::fallback
