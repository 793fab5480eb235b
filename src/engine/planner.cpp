#include "engine/planner.h"

#include <algorithm>

#include "base/limits.h"
#include "engine/steps/steps.h"
#include "ops/copying.h"
#include "ops/effort.h"
#include "ops/inference.h"

namespace pdopt::engine {

Result<Plan> Planner::plan(const Tensors& held) {
  const Stage& stage = schedule_.stages[stage_];
  for (const auto& [value, is_pinned] : stage.inputs) {
    const Tensor& given = held[value->id];
    Known& input = known(value);
    input.type = given.type();
    if (is_pinned) {
      input.constant = Tensor(given.type(), Bytes::copy_of(given.bytes().text()));
    } else {
      input.view = new_buffer({.home = Buffer::Home::kInput, .value = value}, input.type, iota(rank(given.shape())));
    }
    plan_.input_types.push_back(input.type);
    plan_.inputs.push_back(input.constant.value_or(Tensor()));
  }
  for (const Op* op : stage.ops) {
    if (const Status done = infer(*op); !done) return in_op(op->name(), op->result()->name, done.problem());
  }
  for (Node& node : nodes_) add_steps(node);
  for (const Value* output : stage.outputs) hand_over(output);
  TRY(lay_out_arena());
  return std::move(plan_);
}

Planner::Known& Planner::known(const Value* value) {
  const auto [entry, is_new] = known_.try_emplace(value);
  if (is_new && value->is_weight()) entry->second = {value->type, value->data};
  return entry->second;
}

const Tensor* Planner::constant(const Value* value) {
  const std::optional<Tensor>& tensor = known(value).constant;
  return tensor ? &*tensor : nullptr;
}

const PackedLayer* Planner::packed(const Op& op) const {
  const auto found = layers_.find(&op);
  return found == layers_.end() ? nullptr : &found->second;
}

Status Planner::infer(const Op& op) {
  const Timing timing = schedule_.timings[op.id];
  Node node{op};
  std::vector<const Tensor*> constants;
  for (const Operand& operand : op.inputs)
    node.arguments.push_back({operand.slot, &type(operand.value), constants.emplace_back(constant(operand.value))});
  if (timing != Timing::kSizedByRunning && has_attribute_operands(op))
    node.resolved = TRY(attributes_given(op, *op.def, constants));
  if (timing == Timing::kWhilePlanning) {
    const Tensors results = TRY(run_call(op, node.call()));
    for (size_t i = 0; i < results.size(); ++i) known(op.results[i]) = {results[i].type(), results[i]};
    return kOk;
  }
  if (timing != Timing::kSizedByRunning) {
    const Types types = TRY(result_types(op, node.call()));
    for (size_t i = 0; i < types.size(); ++i) known(op.results[i]).type = types[i];
  }
  nodes_by_op_[&op] = &nodes_.emplace_back(std::move(node));
  return kOk;
}

void Planner::add_steps(Node& node) {
  current_ = &node.op;
  if (node.is_done) return;
  if (schedule_.timings[node.op.id] == Timing::kSizedByRunning) return plan_unsized(*this, node);
  const auto is_empty = [&](const Value* value) { return element_count(shape(value)) == 0; };
  if (std::ranges::all_of(node.op.results, is_empty)) {
    for (const Value* result : node.op.results) make(result, Layout::plain(rank(shape(result)), 0));
    return;
  }
  // The tuned steps count on having values to work on. A packed layer has no other step, and does not.
  const bool has_empty_part =
      std::ranges::any_of(node.op.results, is_empty) ||
      std::ranges::any_of(node.op.inputs, [&](const Operand& each) { return is_empty(each.value); });
  if ((has_empty_part && !packed(node.op)) || !plan_tuned(*this, node)) plan_reference(*this, node);
}

Node* Planner::sole_reader(const Value* value) {
  if (schedule_.leaves_stage[value->id]) return nullptr;
  Node* reader = nullptr;
  for (const Use& use : value->uses) {
    const auto found = nodes_by_op_.find(use.op);
    if (found == nodes_by_op_.end()) continue;  // It has only asked for the shape.
    if (reader && reader != found->second) return nullptr;
    reader = found->second;
  }
  return reader && schedule_.timings[reader->op.id] == Timing::kWhileRunning ? reader : nullptr;
}

View Planner::new_buffer(Buffer buffer, const TensorType& type, const Ints& order) {
  plan_.buffers.push_back(std::move(buffer));
  tenancies_.push_back({byte_size(type)});
  return {static_cast<uint32_t>(plan_.buffers.size() - 1), 0, type, dense_strides(type.shape, order)};
}

View Planner::temporary(const TensorType& type, const Ints& order) {
  return new_buffer({Buffer::Home::kArena}, type, order);
}

View Planner::output_buffer(const Value* value) {
  return new_buffer({.home = Buffer::Home::kOutput, .value = value, .type = type(value)}, type(value),
                    iota(rank(shape(value))));
}

View Planner::view_of(const Tensor& constant) {
  return new_buffer({.home = Buffer::Home::kConstant, .constant = constant}, constant.type(),
                    iota(rank(constant.shape())));
}

const View& Planner::view(const Value* value) {
  Known& entry = known(value);
  if (!entry.view) entry.view = view_of(*entry.constant);
  return *entry.view;
}

std::optional<View> Planner::place_in_concat(const Value* value, const Layout& layout) {
  // Each part looks through those before it, so a concat of very many parts would take long.
  constexpr size_t kMostParts = 64;
  for (const Use& use : value->uses) {
    const Op& concat = *use.op;
    const auto node = nodes_by_op_.find(&concat);
    if (!concat.is(ops::concat) || node == nodes_by_op_.end() || has_attribute_operands(concat) ||
        concat.inputs.size() > kMostParts || type(concat.result()).dtype != type(value).dtype) {
      continue;
    }
    const int64_t axis = from_front(concat.attrs[attr::axis], rank(shape(value)));
    int64_t start = 0;
    for (uint32_t i = 0; i < use.operand; ++i) start += shape(concat.inputs[i].value)[axis];
    const auto part_of = [&](const View& whole) { return narrowed(whole, axis, start, shape(value)[axis]); };
    std::optional<View>& whole = known(concat.result()).room;
    const TensorType& joined = type(concat.result());
    if (!as_rows(part_of(whole.value_or(View{0, 0, joined, dense_strides(joined.shape, layout.order)})), layout))
      continue;
    if (!whole) whole = temporary(joined, layout.order);
    return part_of(*whole);
  }
  return std::nullopt;
}

const View& Planner::make(const Value* value, const Layout& layout) {
  Known& entry = known(value);
  if (entry.room) return *(entry.view = entry.room);
  const View dense{0, 0, entry.type, dense_strides(entry.type.shape, layout.order)};
  if (schedule_.leaves_stage[value->id] && is_plain(dense)) return *(entry.view = output_buffer(value));
  entry.view = place_in_concat(value, layout);
  if (!entry.view) entry.view = temporary(entry.type, layout.order);
  return *entry.view;
}

View Planner::arranged(const View& view, const Ints& order) {
  const Buffer& source = plan_.buffers[view.buffer];
  if (source.home != Buffer::Home::kConstant) {
    View target = temporary(view.type, order);
    copy(view, target);
    return target;
  }
  const View ordered = permuted(view, order);
  Tensor values = Tensor::to_be_filled(ordered.type);
  copy_strided(source.constant, ordered.shape(), ordered.strides, ordered.offset, values);
  return new_buffer({.home = Buffer::Home::kConstant, .constant = values}, view.type, order);
}

const View& Planner::in_layout(const Value* value, const Layout& layout) {
  if (as_rows(view(value), layout)) return view(value);
  std::optional<View>& copy = known(value).copy;
  if (!copy || !as_rows(*copy, layout)) copy = arranged(view(value), layout.order);
  return *copy;
}

Place Planner::place(const View& view) {
  Tenancy& tenancy = tenancies_[view.buffer];
  tenancy.last = plan_.steps.size();
  tenancy.first = std::min(tenancy.first, tenancy.last);
  return {view.buffer, static_cast<size_t>(view.offset) * element_size(view.type.dtype)};
}

PlacedRows Planner::place_rows(const View& view, const Layout& layout) {
  return {place(view), to_index(as_rows(view, layout)->strides[0])};
}

void Planner::add_step(std::function<Status(Frame&)> run) {
  // Handing out work takes a few microseconds. A layer does much more for each of its values than other ops do.
  const int64_t least = has_trait(current_, Trait::kLayer) ? 2048 : 16384;
  const auto is_large = [&](const Value* value) { return element_count(shape(value)) >= least; };
  plan_.steps.push_back(
      {current_, std::move(run),
       is_large(current_->result()) || std::ranges::any_of(current_->inputs, is_large, &Operand::value)});
}

void Planner::copy(const View& from, const View& to) {
  if (element_count(from.shape()) == 0) return;
  add_step([axes = copy_axes(from.shape(), from.strides, to.strides), source = place(from), target = place(to),
            width = to_index(element_size(from.type.dtype))](Frame& frame) {
    frame.share(kernels::copy_workload(axes), [&](kernels::Tasks tasks, float*) {
      kernels::copy_strided(axes, width, frame[source], frame[target], tasks);
    });
    return kOk;
  });
}

void Planner::hand_over(const Value* value) {
  if (schedule_.timings[value->producer->id] == Timing::kSizedByRunning) return;
  current_ = value->producer;
  if (const Tensor* computed = constant(value)) {
    add_step([value, tensor = *computed](Frame& frame) {
      frame.held[value->id] = tensor;
      return kOk;
    });
  } else if (const View made = view(value); plan_.buffers[made.buffer].value != value) {
    copy(made, output_buffer(value));
  }
}

Status Planner::lay_out_arena() {
  std::vector<Tenancy*> tenants;
  for (size_t i = 0; i < tenancies_.size(); ++i) {
    const bool is_used = tenancies_[i].first != SIZE_MAX;
    if (is_used && plan_.buffers[i].home == Buffer::Home::kArena) tenants.push_back(&tenancies_[i]);
    if (!is_used) plan_.buffers[i].constant = {};
  }
  const int64_t bytes = place_in_arena(tenants);
  // The arena has gaps, and copies in other layouts, so it may be larger than what the evaluator would need.
  TRY(check_evaluation_bytes(bytes > 2 * limits::kEvaluationBytes ? bytes : 0));
  plan_.arena_bytes = static_cast<size_t>(bytes);
  for (size_t i = 0; i < tenancies_.size(); ++i) plan_.buffers[i].offset = static_cast<size_t>(tenancies_[i].offset);
  return kOk;
}

}  // namespace pdopt::engine
