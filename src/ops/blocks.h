// Copying the ops of a block into another graph, which is how blocks are inlined, unrolled and pruned.
#pragma once

#include "ops/builder.h"

namespace pdopt {

// The ops that the outputs need, each followed by those of its blocks.
std::vector<const Op*> nested_ops(const Graph& graph);

// What the op hands to its blocks, in the order of their inputs.
Values block_arguments(const Op& op);

// The values that the block gives.
Values block_results(const Graph& block);

// Which of the block's values those in `wanted` are computed from, themselves included, by id.
std::vector<bool> values_behind(const Graph& block, const Values& wanted);

// Copies ops from one graph into another, each after its inputs. Types are inferred anew.
class OpCopier {
 public:
  OpCopier(Builder& builder, const Graph& source) : builder_(builder), copies_(source.value_id_limit()) {}

  // For a value whose op is not copied, such as an input.
  void stand_in(const Value* original, Value* value) { copies_[original->id] = value; }
  // A weight is copied when it is first asked for.
  Value* copy_of(const Value* original);
  Result<Op*> copy(const Op& op);
  // For an op that is copied only once, so that its results can keep their names.
  Result<Op*> copy_with_names(const Op& op);

 private:
  Builder& builder_;
  Values copies_;
};

// Adds what the block does to compute `wanted`, with `arguments` for its inputs, and gives the copies of `wanted`.
// Types are inferred anew, so that the copies know all that the arguments tell. Adds nothing if one of them is then
// invalid.
Result<Values> copy_block(Builder& builder, const Graph& block, const Values& arguments, const Values& wanted);

// Lets a block see a value of the graph around it. A constant is copied; any other value becomes an input of the block,
// and is added to `captured`.
Value* capture(Graph& block, Value* outer, Values& captured);

}  // namespace pdopt
