// Follows the names by which a file's ops are linked, whatever the ops mean. Every reader parses its format into
// OpDescs.
#pragma once

#include <functional>

#include "base/hash_tables.h"
#include "importer/op_desc.h"
#include "ir/summary.h"
#include "ops/builder.h"

namespace pdopt {

class Wiring {
 public:
  // The type that the file records for a tensor. It is all that we can know of an unknown op's results.
  using RecordedType = std::function<std::optional<TensorType>(Name tensor)>;

  // `ops` holds no feed and no fetch, may be in any order, and must outlive this. `result_names` gives the tensors that
  // hold an op's results.
  Wiring(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded, Names (*result_names)(const OpDesc&));

  // Names an input or a weight. Comes before all else.
  void define(Name name, Value* value);

  // The indices of the ops that `outputs` need, each after its inputs. Refuses undefined tensors and cycles.
  Result<std::vector<size_t>> schedule(const Names& outputs) const;

  // The op as the file spells it, with the values that it reads.
  OpSpec spec_of(size_t index) const;
  Status bind(size_t index, const Values& results);

  const OpDesc& desc(size_t index) const { return ops_[index]; }
  const Names& results_of(size_t index) const { return result_names_[index]; }
  // What a name stands for when this op reads it.
  Value* value_for(Name name, size_t reader) const { return definition_for(name, reader)->value; }
  // What a name stands for after all ops have run.
  Value* final_value(Name name) const;
  // Declares the outputs, and erases what they do not need.
  Status finish(const Names& outputs);

  // Counts the file's ops, dead ones too, and lists them if asked.
  void describe_ops(bool list_nodes, Summary& summary) const;

  // Says which op a problem is about.
  Diagnostic locate(size_t index, Diagnostic problem) const;
  Builder& builder() { return builder_; }

 protected:
  RecordedType recorded_;

 private:
  // A name can be written more than once: Paddle works in place.
  struct Definition {
    int64_t writer;  // An op's index, or kGiven.
    Value* value;
  };
  static constexpr int64_t kGiven = -1;

  const Definition* definition_for(Name name, size_t reader) const;

  Builder builder_;
  const std::vector<OpDesc>& ops_;
  std::vector<Names> result_names_;
  // By the name's id, and ordered by writer. Each block has its own wiring, so a ByName would make many blocks
  // quadratic.
  HashMap<uint32_t, std::vector<Definition>> definitions_;
};

}  // namespace pdopt
