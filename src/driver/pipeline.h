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
  const Target& target() const { return *target_; }

 private:
  const Request& request_;
  Loaded& loaded_;
  PassContext context_;
  std::unique_ptr<Target> target_;
};

}  // namespace pdopt
