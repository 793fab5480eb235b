#include "fallback/placement.h"

#include <algorithm>

#include "ops/effort.h"
#include "ops/op_def.h"

namespace pdopt::fallback {
namespace {

// What the CPU gets done in the few milliseconds that it takes to wait for the GPU's answer.
constexpr double kStepsOfAHandOver = 2e7;
// Writing a part takes a walk over the whole graph.
constexpr Stage kMostStages = 128;

bool has_fixed_sizes(const Op& op) {
  const auto is_fixed = [](const Value* value) { return element_count(value->shape()) > 0; };
  return std::ranges::all_of(op.inputs, is_fixed, &Operand::value) &&
         std::ranges::all_of(op.results, [&](const Value* result) { return result->uses.empty() || is_fixed(result); });
}

}  // namespace

Placement::Placement(const Graph& graph)
    : ops_(graph.sorted_ops()), is_for_cpu_(graph.op_id_limit()), stage_of_(graph.op_id_limit(), kAnyStage) {
  for (const Op* op : ops_) is_for_cpu_[op->id] = !op->blocks.empty() || !has_fixed_sizes(*op);
}

bool Placement::keep_from_gpu(const Op& op) {
  if (is_for_cpu_[op.id]) return false;
  is_for_cpu_[op.id] = true;
  return true;
}

void Placement::assign_stages() {
  stages_.assign(1, {});
  for (const Op* op : ops_) {
    Stage stage = 0;
    bool reads_constants = true;
    for (const Operand& operand : op->inputs) {
      if (is_constant(operand.value)) continue;
      reads_constants = false;
      if (operand.value->producer) stage = std::max(stage, stage_of(operand.value));
    }
    if (is_on_gpu(stage) == is_for_cpu_[op->id] && stage < kMostStages) ++stage;
    stage_of_[op->id] = reads_constants && !is_for_cpu_[op->id] ? kAnyStage : stage;
    if (stage_of_[op->id] == kAnyStage) continue;
    if (stage >= stages_.size()) stages_.resize(stage + (is_on_gpu(stage) ? 2 : 1));
    stages_[stage].push_back(op);
  }
}

bool Placement::is_worth_the_gpu(Stage stage) const {
  double steps = 0;
  for (const Op* op : stages_[stage]) {
    // Only the GPU has a user's own op. And whoever asks for Paddle.js expects the start of the network to run there.
    if (!op->def || (stage == 1 && has_trait(op, Trait::kLayer))) return true;
    // Any other op costs the CPU no more than its tensors cost to move.
    if (op->def->effort) steps += op->def->effort(*op);
  }
  for (const Value* result : results_of(stage)) steps -= count_from(result) * kStepsPerValue;
  return steps > kStepsOfAHandOver;
}

void Placement::arrange() {
  assign_stages();
  for (Stage stage = 1; stage < stages_.size(); stage += 2) {
    if (is_worth_the_gpu(stage)) continue;
    for (const Op* op : stages_[stage]) keep_from_gpu(*op);
  }
  assign_stages();
}

Values Placement::results_of(Stage stage) const {
  const auto leaves = [&](const Use& use) { return stage_of_[use.op->id] != stage; };
  Values results;
  for (const Op* op : stages_[stage]) {
    for (Value* result : op->results) {
      if (std::ranges::any_of(result->uses, leaves)) results.push_back(result);
    }
  }
  return results;
}

}  // namespace pdopt::fallback
