// Makes the plan of a stage. It first works out every size, and then asks the files of `steps` for each op's steps.
#pragma once

#include <deque>
#include <unordered_map>

#include "engine/arena.h"
#include "engine/plan.h"
#include "engine/stages.h"
#include "engine/view.h"
#include "engine/weights.h"

namespace pdopt::engine {

// An op at the sizes of this plan.
struct Node {
  const Op& op;
  Attributes resolved;  // Only if operands stand for some of its attributes.
  std::vector<Call::Argument> arguments;
  bool is_done = false;  // It runs inside an earlier step.

  const Attributes& attrs() const { return resolved.empty() ? op.attrs : resolved; }
  Call call() const { return {op.type, attrs(), arguments}; }
};

class Planner {
 public:
  Planner(const Schedule& schedule, size_t stage, const PackedLayers& layers)
      : schedule_(schedule), stage_(stage), layers_(layers) {}

  // `held` has the stage's inputs, by their ids.
  Result<Plan> plan(const Tensors& held);

  // What is known.

  const TensorType& type(const Value* value) { return known(value).type; }
  const Shape& shape(const Value* value) { return type(value).shape; }
  // Null unless its values are known while planning.
  const Tensor* constant(const Value* value);
  // Null if the op's weights are not packed.
  const PackedLayer* packed(const Op& op) const;
  // The op that reads the value, if it is in this stage and nothing else needs the values.
  Node* sole_reader(const Value* value);

  // Views.

  // Whether the steps so far compute it.
  bool has_view(const Value* value) { return known(value).view || constant(value); }
  const View& view(const Value* value);
  View view_of(const Tensor& constant);
  void set_view(const Value* value, View view) { known(value).view = std::move(view); }
  // Room for a result, which is rows in this layout. That may be its place in a concat, or in an output.
  // A concat itself gets the room that its parts have chosen, in whatever layout.
  const View& make(const Value* value, const Layout& layout);
  View temporary(const TensorType& type, const Ints& order);
  // A copy without gaps, in this order.
  View arranged(const View& view, const Ints& order);
  // The value as rows in this layout, which it is copied to if need be.
  const View& in_layout(const Value* value, const Layout& layout);

  // Steps. A view that a step uses must be placed straight before the step is added, which keeps its buffer alive.

  Place place(const View& view);
  PlacedRows place_rows(const View& view, const Layout& layout);
  void reserve_scratch(kernels::Index floats) { plan_.scratch = std::max(plan_.scratch, floats); }
  void add_step(std::function<Status(Frame&)> run);
  void copy(const View& from, const View& to);

 private:
  struct Known {
    TensorType type;
    std::optional<Tensor> constant;
    std::optional<View> view;
    std::optional<View> copy;  // In another layout.
    std::optional<View> room;  // Of a concat, some of whose parts are made in their places.
  };

  Known& known(const Value* value);
  Status infer(const Op& op);
  void add_steps(Node& node);
  void hand_over(const Value* value);
  View new_buffer(Buffer buffer, const TensorType& type, const Ints& order);
  View output_buffer(const Value* value);
  std::optional<View> place_in_concat(const Value* value, const Layout& layout);
  Status lay_out_arena();

  const Schedule& schedule_;
  size_t stage_;
  const PackedLayers& layers_;
  std::unordered_map<const void*, Known> known_;
  std::deque<Node> nodes_;
  std::unordered_map<const void*, Node*> nodes_by_op_;
  const Op* current_ = nullptr;
  Plan plan_;
  std::deque<Tenancy> tenancies_;  // One for each buffer.
};

inline kernels::Index to_index(int64_t number) { return static_cast<kernels::Index>(number); }

}  // namespace pdopt::engine
