// Turns a list of Paddle's ops, in any of their spellings, into a graph.
#pragma once

#include "importer/wiring.h"

namespace pdopt {

class Importer : public Wiring {
 public:
  // `paddle_version` is as for respell().
  Importer(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded, int64_t paddle_version = 0);

  // Adds one op. A reader that has to step in between calls resolve(), build() and bind() itself.
  Status add(size_t index);
  Result<OpSpec> resolve(size_t index) const;
  Result<Values> build(size_t index, OpSpec spec);

  // Leaves out the attributes that say nothing.
  void describe_ops(bool list_nodes, Summary& summary) const;

 private:
  Result<Values> build_unknown(size_t index, OpSpec spec);

  int64_t paddle_version_;
};

}  // namespace pdopt
