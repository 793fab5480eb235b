// Turns a file's list of ops into a graph. Every reader parses its format into OpDescs and hands them to this.
#pragma once

#include <functional>

#include "base/hash_tables.h"
#include "importer/op_desc.h"
#include "ir/summary.h"
#include "ops/builder.h"

namespace pdopt {

class Importer {
 public:
  // The type that the file records for a tensor. It is all that we can know of an unknown op's results.
  using RecordedType = std::function<std::optional<TensorType>(Name tensor)>;

  // `ops` holds no feed and no fetch, may be in any order, and must outlive the importer.
  // `paddle_version` is as for respell().
  Importer(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded, int64_t paddle_version = 0);

  // Names an input or a weight. Comes before all else.
  void define(Name name, Value* value);

  // The indices of the ops that `outputs` need, each after its inputs. Refuses undefined tensors and cycles.
  Result<std::vector<size_t>> schedule(const Names& outputs) const;

  // Adds one op. A reader that has to step in between calls the three parts itself.
  Status add(size_t index);
  Result<OpSpec> resolve(size_t index) const;
  Result<Values> build(size_t index, OpSpec spec);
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

 private:
  // A name can be written more than once: Paddle works in place.
  struct Definition {
    int64_t writer;  // An op's index, or kGiven.
    Value* value;
  };
  static constexpr int64_t kGiven = -1;

  const Definition* definition_for(Name name, size_t reader) const;
  Result<Values> build_unknown(size_t index, OpSpec spec);

  Builder builder_;
  const std::vector<OpDesc>& ops_;
  RecordedType recorded_;
  int64_t paddle_version_;
  std::vector<Names> result_names_;
  // By the name's id, and ordered by writer. Each block has an importer, so a ByName would make many blocks quadratic.
  HashMap<uint32_t, std::vector<Definition>> definitions_;
};

}  // namespace pdopt
