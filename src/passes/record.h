// What became of each op of the source file. Every op of the graph has an origin in that file, and the ops that a
// rewrite makes inherit one. So a source op is kept for as long as some op has it as its origin, and otherwise has the
// fate of the last such op.
#pragma once

#include "ir/model.h"

namespace pdopt {

class Record {
 public:
  // The ops that the model does not need start as removed by `dead_ops_pass`.
  Record(const Model& model, std::string_view dead_ops_pass);

  // A rewrite added the ops from `first_new` on, gave `replacement` for an op's results, and so left `erased` unused.
  void note_rewrite(std::string_view pass, Graph& graph, size_t first_new, const std::vector<const Op*>& erased,
                    const Values& replacement);
  void note(Origin origin, const Fate& fate);

  // Gives each node of `source` its fate.
  void conclude(const Summary& written, Summary& source) const;

 private:
  std::vector<Fate> fates_;  // By origin.
};

}  // namespace pdopt
