// A format that we write, with all that is its own: which ops are legal, the phases that rewrite the others, and the
// writer. The driver knows targets through this interface alone.
#pragma once

#include "ir/model.h"
#include "packing/choose_widths.h"
#include "passes/phase.h"

namespace pdopt {

// An op that is still illegal after all phases.
struct Refusal {
  const Op* op;
  Diagnostic reason;  // It does not say yet which op it is about.
};

using Refusals = std::vector<Refusal>;

struct TargetFacts {
  std::string_view name;  // The value of the option `format`, and of Summary::format.
  bool needs_weights = false;
};

// An instance serves one model.
class Target {
 public:
  virtual ~Target() = default;

  virtual TargetFacts facts() const = 0;

  // Says how a model has to be read for this target.
  virtual void adapt(ReadOptions& /*reading*/) const {}
  // False if a tensor is too large for the runtime, whatever the passes do.
  virtual bool can_hold(const Graph& /*graph*/) const { return true; }

  // Whether the writer has an entry for ops of this type. Others are illegal in any form.
  virtual bool has_op(OpType type) const = 0;
  // Nothing if the op can be written as it is.
  virtual std::optional<Diagnostic> why_illegal(const Op& op) const = 0;

  // Comes before any pass, while every tensor of the file is still there.
  virtual void prepare(Graph& /*graph*/) {}
  virtual std::span<const Phase> phases() const = 0;

  // Reports the refusals together with the writer's own, so that one run shows them all. If there are any, it writes
  // nothing.
  virtual std::optional<Written> write(const Model& model, const Refusals& refusals,
                                       Diagnostics& diagnostics) const = 0;

  // Stores the weights of what was written in fewer bits. `input` has the files that the model was read from.
  virtual Result<PackReport> pack(Written& written, const PackOptions& options, const InputFiles& input,
                                  Diagnostics& diagnostics) const = 0;
  // Comes last. `is_safe` says whether devices with half floats give the right answer, if that has been measured.
  virtual Status record_half_floats(std::optional<bool> /*is_safe*/, const Summary& /*before*/,
                                    Written& /*written*/) const {
    return kOk;
  }
};

// Asks the target about every op, inside blocks too. Where a cut would avoid them all, each refusal offers it.
Refusals find_refusals(const Target& target, const Graph& graph);

}  // namespace pdopt
