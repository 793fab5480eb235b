#include "passes/rewriter.h"

#include <algorithm>

#include "importer/naming.h"
#include "importer/spelling.h"

namespace pdopt {
namespace {

// A Paddle.js file may hold a loop or a branch without its body, which refers to tensors by name, out of our sight.
bool feeds_unseen_block(const Op& op) {
  const auto hides_block = [](const Use& use) { return !use.op->def && is_control_flow(use.op->name()); };
  return std::ranges::any_of(op.results,
                             [&](const Value* result) { return std::ranges::any_of(result->uses, hides_block); });
}

}  // namespace

bool Rewriter::sweep(std::span<const Pass> passes) {
  const int64_t before = context_.rewrites;
  std::vector<Op*> pending = graph().sorted_ops();
  std::ranges::reverse(pending);
  while (!pending.empty() && context_.rewrites < context_.rewrite_budget &&
         graph().op_id_limit() <= context_.op_budget) {
    Op* op = pending.back();
    pending.pop_back();
    const size_t first_new = graph().op_id_limit();
    for (const std::shared_ptr<Graph>& block : op->blocks) Rewriter(*block, context_).sweep(passes);
    if (op->erased || !op->def || !offer(*op, passes)) continue;
    for (size_t id = graph().op_id_limit(); id-- > first_new;) {
      graph().erase_if_unused(graph().op_with_id(id));
      pending.push_back(graph().op_with_id(id));
    }
  }
  return context_.rewrites > before;
}

bool Rewriter::offer(Op& op, std::span<const Pass> passes) {
  op_ = &op;
  first_new_op_ = graph().op_id_limit();
  graph().set_origin(op.origin);
  const bool is_off_limits = !op.unknown_attrs.empty() || feeds_unseen_block(op);
  bool (*condition)(const Op&) = nullptr;
  bool condition_holds = true;
  for (const Pass& pass : passes) {
    if (std::exchange(condition, pass.condition) != pass.condition) condition_holds = !condition || condition(op);
    if (!condition_holds) continue;
    if (!pass.required && (is_off_limits || is_disabled(pass.name))) continue;
    pass_ = &pass;
    if (!pass.rewrite(*this, op)) continue;
    ++context_.tallies[pass.name].rewrites;
    ++context_.rewrites;
    context_.last_pass = pass.name;
    if constexpr (kValidatesRewrites) validate_rewrite();
    return true;
  }
  return false;
}

// Validating takes a walk over the graph, so a large graph is validated only after every so many rewrites.
void Rewriter::validate_rewrite() {
  constexpr size_t kOpsOfABatch = 500;
  const size_t rewrites = ++unvalidated_rewrites_;
  const size_t batches = graph().op_id_limit() / kOpsOfABatch;
  if (rewrites <= batches * batches) return;
  unvalidated_rewrites_ = 0;
  const std::string others = rewrites > 1 ? cat(", or one of the ", rewrites - 1, " rewrites before,") : "";
  require_valid(graph(), context_.type_check, cat("the pass ", pass_->name, others));
}

bool Rewriter::replace(Op& op, const Values& results) {
  for (size_t i = 0; i < results.size(); ++i) {
    Value* old_value = op.results[i];
    if (!results[i]) continue;  // Allowed for a result that nothing uses.
    if (!std::ranges::equal(old_value->shape(), results[i]->shape(), may_equal)) {
      internal_error(cat(pass_->name, " changed the shape of ", quoted(old_value->name), " (", op.name(), ") from ",
                         shape_text(old_value->shape()), " to ", shape_text(results[i]->shape())));
    }
    // A new op knows no more than the one it replaces: keep the symbols that later ops already refer to.
    if (results[i]->uses.empty() && results[i]->producer && results[i]->id > old_value->id) {
      results[i]->type.shape = old_value->shape();
    }
    hand_on_name(old_value->name, results[i]);
    graph().replace_uses(old_value, results[i]);
  }
  std::vector<const Op*> erased;
  graph().erase_if_unused(&op, context_.record ? &erased : nullptr);
  if (context_.record) context_.record->note_rewrite(pass_->name, graph(), first_new_op_, erased, results);
  return true;
}

void Rewriter::fuse(std::string_view pass, Op& op, const Op& host) {
  op.fused = true;
  ++context_.tallies[pass].rewrites;
  if (context_.record) context_.record->note(op.origin, {Fate::Kind::kFused, pass, host.origin});
}

bool Rewriter::may_change_weights() {
  if (context_.can_change_weights) return true;
  if (skipped_.emplace(pass_->rewrite, op_->id).second) {
    PassTally& tally = context_.tallies[pass_->name];
    // Every sweep meets the same ops again; a new Rewriter counts them anew.
    tally.skipped = std::max<int64_t>(tally.skipped, ++skips_by_pass_[pass_->rewrite]);
  }
  return false;
}

}  // namespace pdopt
