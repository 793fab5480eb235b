// Gathers the elementwise ops that follow a value into a chain, which then runs inside the step that makes the value.
#pragma once

#include "engine/planner.h"
#include "kernels/chain.h"

namespace pdopt::engine {

// A chain whose operands get their addresses in each run.
class PlacedChain {
 public:
  // The result is valid until the next call.
  kernels::Chain bind(const Frame& frame);
  // The same for a layer, which applies leading bounds by itself.
  kernels::Finish finish(const Frame& frame, const Tensor& bias);

  std::vector<kernels::Link> links;
  std::vector<Place> operands;  // One for each link that takes an operand.
};

class ChainBuilder {
 public:
  // The chain starts from values of this shape. With a layout, its operands have to be matrices in that layout.
  ChainBuilder(Planner& planner, Shape shape, std::optional<Layout> layout)
      : planner_(planner), shape_(std::move(shape)), layout_(std::move(layout)) {}

  // Adds the op, which reads the chain's values as `x`. False if it cannot be a link, and then nothing has changed.
  bool add(const Node& node, const Value* x);
  // The same for one link, whose operand broadcasts to the chain's shape.
  bool add(kernels::Formula formula, const View& operand);
  // Adds the ops after `value` for as long as each is the only reader of the last. Gives the last result.
  const Value* follow(const Value* value);

  // Each has the chain's shape.
  std::vector<View>& operands() { return operands_; }
  const std::vector<kernels::Link>& links() const { return links_; }
  // For a chain with a layout.
  PlacedChain place();

 private:
  bool add_pointwise(OpType type, const Attributes& attrs);
  bool add_binary(const Node& node, const Value* x);
  bool add_batch_norm(const Node& node);
  bool add_power(double exponent);
  bool add_formula(kernels::Formula formula, double first = 0, double second = 0);
  bool add_affine(double factor, double bias);
  bool add_bounds(double low, double high);

  Planner& planner_;
  Shape shape_;
  std::optional<Layout> layout_;
  std::vector<kernels::Link> links_;
  std::vector<View> operands_;
};

// The end of a step whose kernel writes rows: its chain, and the place of the chain's result.
struct Ending {
  PlacedChain chain;
  PlacedRows out;
};

// Like placing a view, this comes straight before the step is added. `begun` may hold the first links.
Ending plan_ending(Planner& planner, const Value* result, const Layout& layout);
Ending plan_ending(Planner& planner, const Value* result, const Layout& layout, ChainBuilder begun);

}  // namespace pdopt::engine
