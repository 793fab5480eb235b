// The one graph that every reader builds, every pass rewrites and every writer reads.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/attributes.h"
#include "ir/op_type.h"
#include "ir/slot_name.h"
#include "ir/tensor.h"

namespace pdopt {

class Graph;
struct Op;
struct OpDef;

// Which op of the source file an op stands for: an index into the nodes of the file's Summary.
using Origin = uint32_t;
inline constexpr Origin kNoOrigin = UINT32_MAX;

struct Use {
  Op* op;
  uint32_t operand;  // Index into the op's inputs.
};

// A graph input, a weight, or the result of an op. Written once.
struct Value {
  uint32_t id = 0;  // Dense, for side tables.
  // The name in the source file. Rewrites hand it on to whatever holds the same values; it need not be unique.
  Name name;
  TensorType type;
  Op* producer = nullptr;
  std::vector<Use> uses;

  std::optional<Tensor> data;  // A weight's values.
  // For a weight whose values we were not given: its index in Model::unread_weights.
  std::optional<size_t> unread_weight;
  // A small result's values, as far as shape inference knows them. Integers are kInt64 here and may be symbols.
  std::optional<Tensor> inferred_values;

  const Shape& shape() const { return type.shape; }
  DType dtype() const { return type.dtype; }
  int64_t rank() const { return pdopt::rank(type.shape); }
  bool is_weight() const { return data || unread_weight; }
};

using Values = std::vector<Value*>;

struct Operand {
  SlotName slot;  // Paddle's name for it, such as "Filter". A list repeats the slot.
  Value* value = nullptr;
  uint32_t use = 0;  // Index into value->uses, so that a use is removed in constant time.
};

// What an op is, apart from its place in a graph. To change an op, copy this, edit it and build a new op.
struct OpSpec {
  OpType type = ops::unknown;
  std::vector<Operand> inputs;
  Attributes attrs;
  // Attributes that we do not know. They are written back, and optional rewrites leave the op alone.
  Attributes unknown_attrs;
  // The type as a file has it. In a graph, only an op that we do not know keeps it.
  Word spelling;
  // The bodies of a loop or a branch. A block sees nothing of the graph around it: what it needs from there is among
  // the op's inputs, and comes in as the block's own inputs. Copies of a spec share their blocks.
  std::vector<std::shared_ptr<Graph>> blocks;
  // A copy of a spec keeps it. A new spec gets the graph's current one.
  Origin origin = kNoOrigin;

  template <std::same_as<OpType>... Types>
  bool is(Types... types) const {
    return ((type == types) || ...);
  }
  Word name() const { return type == ops::unknown ? spelling : name_of(type); }

  // Null if the slot is empty. The main input of every known op is "X".
  Value* input(SlotName slot = "X") const;
  Values input_list(SlotName slot = "X") const;
  // Null empties the slot.
  void set_input(SlotName slot, Value* value);
};

struct Op : OpSpec {
  uint32_t id = 0;
  const OpDef* def = nullptr;  // Null for ops that we do not know, and for "fetch".
  Values results;
  std::vector<Word> result_slots;  // Only for ops that we do not know.
  bool erased = false;
  // Set last of all, by a target that runs this op inside the one that makes its input.
  bool fused = false;

  Value* result() const { return results.front(); }
};

class Graph {
 public:
  Graph() = default;
  Graph(Graph&&) = default;
  Graph& operator=(Graph&&) = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  // Each kUnknown dimension of a new value becomes a new symbol.
  Value* add_input(Name name, TensorType type);
  Value* add_weight(Tensor data, Name name = {});
  Value* add_unread_weight(size_t index, TensorType type, Name name);
  // Checks nothing; Builder is the way to add an op that we know.
  Op* add_op(OpSpec spec, const OpDef* def, std::vector<TensorType> result_types);
  // An output is a "fetch" op, so that it is a use like any other and keeps its name through every rewrite.
  void add_output(Name name, Value* value);
  void clear_outputs();
  // For the ops that are added from now on.
  void set_origin(Origin origin) { origin_ = origin; }
  int64_t new_symbol() { return (*next_symbol_)--; }
  // An empty graph for a block of one of these ops. A symbol stands for the same size in both.
  std::shared_ptr<Graph> new_block() const;

  const Values& inputs() const { return inputs_; }
  const std::vector<Op*>& outputs() const { return outputs_; }
  size_t value_id_limit() const { return values_.size(); }
  size_t op_id_limit() const { return ops_.size(); }
  bool owns(const Value* value) const { return value->id < values_.size() && &values_[value->id] == value; }
  Op* op_with_id(size_t id) { return &ops_[id]; }
  const Op* op_with_id(size_t id) const { return &ops_[id]; }

  // The ops that the outputs need, each after its inputs. The order depends on nothing but the graph's structure.
  std::vector<Op*> sorted_ops() const;

  void set_operand(Op* op, size_t operand, Value* value);
  void replace_uses(Value* old_value, Value* new_value);
  // Erases the op if none of its results is used, and then whatever only it used. Lists them all in `erased`.
  void erase_if_unused(Op* op, std::vector<const Op*>* erased = nullptr);
  // Looks at the ops from this id on.
  void erase_unused_ops(size_t first_id = 0);

 private:
  Value* add_value(TensorType type, Name name);

  std::deque<Value> values_;
  std::deque<Op> ops_;
  Values inputs_;
  std::vector<Op*> outputs_;
  Origin origin_ = kNoOrigin;
  std::shared_ptr<int64_t> next_symbol_ = std::make_shared<int64_t>(kFirstSymbol);
};

inline constexpr AttributeKey<std::string> kOutputName{"name"};
inline Name output_name(const Op* fetch) { return fetch->attrs[kOutputName]; }

}  // namespace pdopt
