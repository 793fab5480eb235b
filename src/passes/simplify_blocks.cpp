// branch(true, then, else)  ->  the ops of `then`
// loop(false, x, body)      ->  x
//
// Otherwise the op loses what it does not need: results that nothing reads, values that a loop only hands on or carries
// for nothing, and captured values that no block reads. A captured constant moves into the blocks, where it can be
// folded.
#include <algorithm>

#include "ops/blocks.h"
#include "ops/inference.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool take_known_way(Rewriter& rewriter, Op& op) {
  const std::optional<Tensor> condition = known_values(op.input("Condition"));
  if (!condition) return false;
  const bool holds = condition->at(0) != 0;
  if (op.type == ops::loop) return !holds && rewriter.replace(op, op.input_list());
  const Graph& block = *op.blocks[holds ? 0 : 1];
  const Result<Values> results = copy_block(rewriter, block, block_arguments(op), block_results(block));
  return results && rewriter.replace(op, *results);
}

// What an op with blocks is left with.
class Pruning {
 public:
  explicit Pruning(const Op& op) : op_(op), carried_(op.input_list().size()), arguments_(block_arguments(op)) {
    for (size_t i = 0; i < op.results.size(); ++i) keeps_.push_back(!op.results[i]->uses.empty() && !is_handed_on(i));
    // A carried value that the kept ones are computed from has to be kept too.
    for (bool grew = true; grew;) {
      find_reads();
      grew = false;
      for (size_t i = 0; i < carried_; ++i) {
        if (reads_[i] && !keeps_[i] && !is_handed_on(i)) keeps_[i] = grew = true;
      }
    }
  }

  bool changes_anything() const {
    for (size_t i = carried_; i < arguments_.size(); ++i) {
      if (!reads_[i] || known_values(arguments_[i])) return true;
    }
    return std::ranges::count(keeps_, false) > 0;
  }

  // The results of the new op in the places of the old ones, and null for those that nothing reads.
  Result<Values> rebuild(Builder& builder) const {
    Values results(op_.results.size());
    for (size_t i = 0; i < carried_; ++i) results[i] = is_handed_on(i) ? arguments_[i] : nullptr;
    if (std::ranges::count(keeps_, true) == 0) return results;
    OpSpec spec{op_.type, {{"Condition", op_.input("Condition")}}};
    for (size_t i = 0; i < carried_; ++i) {
      if (keeps_[i]) spec.inputs.push_back({"X", arguments_[i]});
    }
    Values captured;
    for (const std::shared_ptr<Graph>& block : op_.blocks) {
      captured.clear();
      TRY(copy_kept(*block, *spec.blocks.emplace_back(builder.graph().new_block()), captured));
    }
    for (Value* value : captured) spec.inputs.push_back({"Captured", value});
    const Op* pruned = TRY(builder.try_add(std::move(spec)));
    for (size_t i = 0, next = 0; i < results.size(); ++i) {
      if (keeps_[i]) results[i] = pruned->results[next++];
    }
    return results;
  }

 private:
  bool is_handed_on(size_t i) const {
    return i < carried_ && op_.blocks[0]->outputs()[i + 1]->input() == op_.blocks[0]->inputs()[i];
  }

  Values kept_results(const Graph& block) const {
    const Values all = block_results(block);
    const size_t conditions = all.size() - keeps_.size();
    Values kept(all.begin(), all.begin() + static_cast<ptrdiff_t>(conditions));
    for (size_t i = 0; i < keeps_.size(); ++i) {
      if (keeps_[i]) kept.push_back(all[conditions + i]);
    }
    return kept;
  }

  void find_reads() {
    reads_.assign(arguments_.size(), false);
    for (const std::shared_ptr<Graph>& block : op_.blocks) {
      const std::vector<bool> is_read = values_behind(*block, kept_results(*block));
      for (size_t i = 0; i < reads_.size(); ++i) reads_[i] = reads_[i] || is_read[block->inputs()[i]->id];
    }
  }

  Status copy_kept(const Graph& from, Graph& to, Values& captured) const {
    Values inputs(arguments_.size());
    for (size_t i = 0; i < carried_; ++i) {
      if (keeps_[i]) inputs[i] = to.add_input(from.inputs()[i]->name, from.inputs()[i]->type);
    }
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i] && reads_[i]) inputs[i] = capture(to, arguments_[i], captured);
    }
    Builder builder(to);
    for (Value* result : TRY(copy_block(builder, from, inputs, kept_results(from))))
      to.add_output(result->name, result);
    return kOk;
  }

  const Op& op_;
  size_t carried_;
  Values arguments_;
  std::vector<bool> keeps_;  // By result.
  std::vector<bool> reads_;  // By argument.
};

}  // namespace

bool simplify_blocks(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kOwnsBlocks)) return false;
  if (take_known_way(rewriter, op)) return true;
  const Pruning pruning(op);
  if (!pruning.changes_anything()) return false;
  const Result<Values> results = pruning.rebuild(rewriter);
  return results && rewriter.replace(op, *results);
}

}  // namespace pdopt
