// A model's own file, if a runtime with faults of its own loads it as it is. Checks and reports know that runtime
// through this interface alone.
#pragma once

#include "ir/graph.h"

namespace pdopt {

class RuntimeFile {
 public:
  virtual ~RuntimeFile() = default;

  // What the runtime refuses or gets wrong, whatever the input.
  virtual Diagnostics faults() const = 0;
  // The next two take the graph that was read from the file.
  virtual Diagnostics faults_on_integers(const Graph& graph) const = 0;
  // A warning for each op that is wrong for some values. Those that `inputs` do upset, if given, are errors.
  virtual Diagnostics faults_on_values(const Graph& graph, const std::vector<Tensor>* inputs) const = 0;

  // Whether a result is kept in a texture. The steps inside one shader are not.
  virtual bool has_texture(Name result) const = 0;
  // Set if the application gets this one result, in place of all the model's outputs.
  virtual std::optional<Name> only_answer() const = 0;
};

}  // namespace pdopt
