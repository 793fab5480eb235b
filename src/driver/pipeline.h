// From a loaded model to a target's files.
#pragma once

#include "driver/targets.h"

namespace pdopt {

class Pipeline {
 public:
  Pipeline(const Request& request, Loaded& loaded);

  // Runs the passes, or only their first `budget` rewrites.
  void transform(int64_t budget = INT64_MAX);
  // Nothing if it added errors to `diagnostics`.
  std::optional<Written> write(Diagnostics& diagnostics) const;

  const PassContext& context() const { return context_; }
  // It can outlive the pipeline and the graph, for the steps after writing.
  std::shared_ptr<const Target> target() const { return target_; }

 private:
  const Request& request_;
  Loaded& loaded_;
  PassContext context_;
  std::shared_ptr<Target> target_;
};

}  // namespace pdopt
