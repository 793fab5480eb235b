// How a graph is changed: a rewrite matches first, builds the replacement, and then hands over the uses.
#pragma once

#include <map>
#include <set>
#include <span>

#include "ops/builder.h"
#include "passes/record.h"
#include "passes/twins.h"
#include "passes/validate.h"

namespace pdopt {

class Rewriter;

// Looks at one op. Returns true if it replaced the op's results, and changes nothing otherwise.
using Rewrite = bool (*)(Rewriter& rewriter, Op& op);

struct Pass {
  std::string_view name;
  std::string_view description;
  Rewrite rewrite;
  // Otherwise the pass leaves alone an op that has attributes we do not know.
  bool required = false;
  // What must hold of an op before it is offered. Neighbours in a list that have the same condition ask it once.
  bool (*condition)(const Op& op) = nullptr;
  // It makes an op that a target may take apart again, so it runs only before the target's own phases.
  bool would_undo_lowering = false;
};

struct PassTally {
  int64_t rewrites = 0;
  int64_t skipped = 0;  // For want of weights.
};

// What is allowed in a run of the passes, and what happened in it.
struct PassContext {
  // False when the existing weight bytes must stay valid, so that no constant can be read or added.
  bool can_change_weights = true;
  std::set<std::string, std::less<>> disabled;
  // Rewriting stops after this many. Verification bisects on it to find the rewrite that went wrong.
  int64_t rewrite_budget = INT64_MAX;
  // It also stops once the graph has had this many ops.
  size_t op_budget = SIZE_MAX;
  TypeCheck type_check = TypeCheck::kWhole;

  std::map<std::string_view, PassTally> tallies;
  std::string_view last_pass;
  int64_t rewrites = 0;
  // The phases that were still changing the graph when they had to stop, each with its number of sweeps.
  std::map<std::string_view, int> unsettled;
  // Only on request, as it takes time.
  std::optional<Record> record;
};

class Rewriter : public Builder {
 public:
  Rewriter(Graph& graph, PassContext& context) : Builder(graph), context_(context) {}

  // Offers each op to each pass, inputs before their readers, and the ops that a rewrite makes straight after it.
  // Returns whether anything changed.
  bool sweep(std::span<const Pass> passes);

  // Moves the uses of the op's results to the new values, which take over their names. Always true, so that a rewrite
  // can end with `return rewriter.replace(...)`.
  bool replace(Op& op, const Values& results);
  bool replace(Op& op, Value* result) { return replace(op, Values{result}); }
  bool replace(Op& op, OpSpec spec) { return replace(op, add(std::move(spec))->results); }

  // For a step that is not part of a sweep: has `op` run inside `host`, and counts that as a rewrite of the pass.
  void fuse(std::string_view pass, Op& op, const Op& host);
  bool is_disabled(std::string_view pass) const {
    return !context_.disabled.empty() && context_.disabled.contains(pass);
  }

  // Ask after the match and before reading or adding a constant: a refusal is reported as a skipped rewrite.
  bool may_change_weights();
  bool has_weights() const { return context_.can_change_weights; }

  Twins& twins() { return twins_; }

 private:
  bool offer(Op& op, std::span<const Pass> passes);
  void validate_rewrite();

  PassContext& context_;
  const Pass* pass_ = nullptr;
  const Op* op_ = nullptr;
  size_t first_new_op_ = 0;  // The id of the first op that the current rewrite adds.
  // By the function, as a pass may be listed in several phases.
  std::set<std::pair<Rewrite, uint32_t>> skipped_;
  std::map<Rewrite, int64_t> skips_by_pass_;
  size_t unvalidated_rewrites_ = 0;
  Twins twins_;
};

}  // namespace pdopt
