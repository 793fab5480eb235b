#include <cstring>

#include "engine/steps/steps.h"
#include "ops/inference.h"

namespace pdopt::engine {
namespace {

// An op's inputs as plain tensors, which borrow the plan's memory.
class PlainInputs {
 public:
  PlainInputs(Planner& planner, const Op& op) : op_(&op) {
    std::vector<std::optional<View>> views;
    for (const Operand& operand : op.inputs) {
      const Tensor* constant = planner.constant(operand.value);
      inputs_.push_back({constant ? std::optional(*constant) : std::nullopt, planner.type(operand.value)});
      views.emplace_back();
      if (!constant) views.back() = planner.in_layout(operand.value, Layout::plain(rank(inputs_.back().type.shape), 0));
    }
    for (size_t i = 0; i < views.size(); ++i) {
      if (views[i]) inputs_[i].place = planner.place(*views[i]);
    }
  }

  Result<Tensors> run(Frame& frame) const {
    Tensors tensors;
    for (const auto& [constant, type, place] : inputs_)
      tensors.push_back(constant ? *constant : Tensor(type, Bytes::borrowed(frame[place], byte_size(type))));
    std::vector<const Tensor*> pointers;
    for (const Tensor& tensor : tensors) pointers.push_back(&tensor);
    return run_op(*op_, pointers, op_->blocks.empty() ? BlockRunner() : frame.new_block_runner());
  }

 private:
  struct Input {
    std::optional<Tensor> constant;
    TensorType type;
    Place place;
  };

  const Op* op_;
  std::vector<Input> inputs_;
};

}  // namespace

void plan_reference(Planner& planner, Node& node) {
  PlainInputs inputs(planner, node.op);
  std::vector<Place> places;
  for (const Value* result : node.op.results)
    places.push_back(planner.place(planner.make(result, Layout::plain(rank(planner.shape(result)), 0))));
  planner.add_step([inputs = std::move(inputs), places](Frame& frame) -> Status {
    const Tensors results = TRY(inputs.run(frame));
    for (size_t i = 0; i < results.size(); ++i)
      std::memcpy(frame[places[i]], results[i].bytes().data(), results[i].bytes().size());
    return kOk;
  });
}

void plan_unsized(Planner& planner, Node& node) {
  planner.add_step([inputs = PlainInputs(planner, node.op), &op = node.op](Frame& frame) -> Status {
    const Tensors results = TRY(inputs.run(frame));
    for (size_t i = 0; i < results.size(); ++i) {
      // An op may give an input back, whose memory the plan will use again.
      const Bytes& bytes = results[i].bytes();
      frame.held[op.results[i]->id] = {results[i].type(), bytes.is_borrowed() ? Bytes::copy_of(bytes.text()) : bytes};
    }
    return kOk;
  });
}

}  // namespace pdopt::engine
