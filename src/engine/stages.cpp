#include "engine/stages.h"

#include <algorithm>

#include "ops/inference.h"

namespace pdopt::engine {
namespace {

constexpr int64_t kMostPinnedValues = 32;
constexpr uint32_t kNoStage = UINT32_MAX;

class Scheduler {
 public:
  explicit Scheduler(const Graph& graph) : graph_(graph), facts_(graph.value_id_limit()) {
    schedule_.timings.resize(graph.op_id_limit());
    schedule_.stage_of.resize(graph.op_id_limit());
    schedule_.leaves_stage.resize(graph.value_id_limit());
  }

  Schedule run(size_t varying_inputs) {
    for (size_t i = 0; i < varying_inputs; ++i) facts_[graph_.inputs()[i]->id].varies = true;
    std::vector<const Op*> varying;
    for (const Op* op : graph_.sorted_ops()) {
      const bool varies = std::ranges::any_of(op->inputs, [&](const Operand& each) { return of(each.value).varies; });
      for (const Value* result : op->results) of(result).varies = varies;
      varies ? varying.push_back(op) : place(*op, 0);
    }
    if (varying_inputs > 0) schedule_.invariant_stages = schedule_.stages.size();
    for (const Op* op : varying) place(*op, schedule_.invariant_stages);
    connect();
    return std::move(schedule_);
  }

 private:
  struct Facts {
    uint32_t ready = 0;  // The first stage that can read it.
    uint32_t last_reader = kNoStage;
    bool is_planned = false;
    bool varies = false;
  };

  Facts& of(const Value* value) { return facts_[value->id]; }

  bool is_known_while_planning(const Value* value, uint32_t stage) {
    if (value->is_weight()) return true;
    const int64_t count = element_count(value->shape());
    return of(value).is_planned && (of(value).ready == stage || (is_known(count) && count <= kMostPinnedValues));
  }

  Timing timing_of(const Op& op, uint32_t stage) {
    bool knows_all = true;
    bool knows_attributes = true;
    for (const Operand& operand : op.inputs) {
      if (reads_only_shape(op, operand.slot) || is_known_while_planning(operand.value, stage)) continue;
      knows_all = false;
      if (is_attribute_operand(*op.def, operand.slot)) knows_attributes = false;
    }
    // A layer's weights are there only in their packed form, for its step.
    if (knows_all && op.blocks.empty() && !has_trait(&op, Trait::kLayer)) return Timing::kWhilePlanning;
    const bool has_known_sizes = knows_attributes || has_trait(&op, Trait::kPointwise);
    return has_known_sizes && !has_trait(&op, Trait::kSizeFromValues) ? Timing::kWhileRunning : Timing::kSizedByRunning;
  }

  void place(const Op& op, uint32_t stage) {
    for (const Operand& operand : op.inputs) stage = std::max(stage, of(operand.value).ready);
    const Timing timing = schedule_.timings[op.id] = timing_of(op, stage);
    schedule_.stage_of[op.id] = stage;
    if (stage >= schedule_.stages.size()) schedule_.stages.resize(stage + 1);
    schedule_.stages[stage].ops.push_back(&op);
    for (const Value* result : op.results) {
      of(result).ready = stage + (timing == Timing::kSizedByRunning ? 1 : 0);
      of(result).is_planned = timing == Timing::kWhilePlanning;
    }
  }

  void hand_over(const Value* value) {
    if (!value->producer || schedule_.leaves_stage[value->id]) return;
    schedule_.leaves_stage[value->id] = true;
    schedule_.stages[schedule_.stage_of[value->producer->id]].outputs.push_back(value);
  }

  void connect() {
    for (uint32_t index = 0; index < schedule_.stages.size(); ++index) {
      Stage& stage = schedule_.stages[index];
      for (const Op* op : stage.ops) {
        for (const auto& [slot, value, use] : op->inputs) {
          const bool is_own = value->producer && schedule_.stage_of[value->producer->id] == index;
          if (is_own || value->is_weight() || std::exchange(of(value).last_reader, index) == index) continue;
          stage.inputs.push_back({value, is_known_while_planning(value, index)});
          hand_over(value);
        }
      }
    }
    for (const Op* fetch : graph_.outputs()) {
      hand_over(fetch->input());
      of(fetch->input()).last_reader = kNoStage;
    }
    for (uint32_t index = 0; index < schedule_.stages.size(); ++index) {
      Stage& stage = schedule_.stages[index];
      for (const auto& [value, is_pinned] : stage.inputs) {
        const bool serves_later_turns =
            index >= schedule_.invariant_stages && schedule_.invariant_stages > 0 && !of(value).varies;
        if (of(value).last_reader == index && !serves_later_turns) stage.finished.push_back(value);
      }
    }
  }

  const Graph& graph_;
  std::vector<Facts> facts_;
  Schedule schedule_;
};

}  // namespace

Schedule schedule_of(const Graph& graph, size_t varying_inputs) { return Scheduler(graph).run(varying_inputs); }

}  // namespace pdopt::engine
