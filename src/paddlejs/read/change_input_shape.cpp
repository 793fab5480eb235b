#include "paddlejs/read/change_input_shape.h"

#include <algorithm>
#include <map>

#include "ops/builder.h"
#include "passes/matching.h"
#include "sizes/fixed_sizes.h"

namespace pdopt::paddlejs {
namespace {

Ints image_size(const Value* value) { return {value->shape().end() - 2, value->shape().end()}; }

// A reshape regroups runs of dimensions. A run whose size changed passes the change to the one dimension of the result
// that can take it: the only one, the one that had the size of the dimension that changed, or the one marked -1.
Result<Shape> reshaped_anew(const Op& op, const Shape& from) {
  const Shape& old_from = op.input()->shape();
  Shape to = op.result()->shape();
  if (from == old_from) return to;
  if (!is_static(from) || !is_static(old_from) || !is_static(to))
    return cannot_change_input_shape("its sizes depend on values");
  // The sizes may have come from a weight.
  const Ints attribute = TRY(resolved_attributes(op, *op.def))[attr::shape];
  for (int64_t in = 0, out = 0; in < rank(from);) {
    int64_t in_end = in + 1;
    int64_t out_end = out;
    while (element_count(old_from, in, in_end) != element_count(op.result()->shape(), out, out_end)) {
      element_count(old_from, in, in_end) < element_count(op.result()->shape(), out, out_end) ? ++in_end : ++out_end;
    }
    const int64_t count = element_count(from, in, in_end);
    if (count != element_count(old_from, in, in_end)) {
      Ints takers;
      for (int64_t axis = out; axis < out_end; ++axis) {
        if (to[axis] != 1) takers.push_back(axis);
      }
      const auto narrow = [&](auto fits) {
        if (std::ranges::count_if(takers, fits) == 1) std::erase_if(takers, std::not_fn(fits));
      };
      narrow([&](int64_t axis) { return axis > 0 && attribute[axis] == -1; });
      narrow([&](int64_t axis) {
        return std::ranges::any_of(iota(in_end - in), [&](int64_t i) {
          return from[in + i] != old_from[in + i] && old_from[in + i] == to[axis];
        });
      });
      if (takers.size() != 1 || count % (element_count(to, out, out_end) / to[takers[0]]) != 0)
        return cannot_change_input_shape(
            cat("nothing tells how to reshape ", from, " as ", old_from, " was to ", op.result()->shape()));
      to[takers[0]] = count / (element_count(to, out, out_end) / to[takers[0]]);
    }
    in = in_end;
    out = out_end;
  }
  return to;
}

// Whether the op means the same at any size, even after our own folding and lowering. `spec` has its new inputs.
bool survives_resizing(const Op& op, const OpSpec& spec) {
  if (op.type == ops::reshape2) {
    return op.input()->shape() == spec.input()->shape() ||
           without_leading_ones(op.input()->shape()) == without_leading_ones(op.result()->shape());
  }
  if (op.type == ops::pool2d) return op.attrs[attr::global_pooling] || std::ranges::min(image_size(op.result())) > 1;
  return has_trait(&op, Trait::kFreeOfSizes);
}

class Rebuilder {
 public:
  Rebuilder(const Graph& old_graph, bool is_optimized, bool prefers_earlier_tensor)
      : old_(old_graph),
        copies_(old_graph.value_id_limit()),
        is_optimized_(is_optimized),
        prefers_earlier_tensor_(prefers_earlier_tensor) {}

  Result<Graph> rebuild(const Shape& shape) {
    const Value* input = old_.inputs().front();
    note(input, graph_.add_input(input->name, {input->dtype(), shape}));
    for (const Op* op : old_.sorted_ops()) {
      const Result<Op*> copy = copy_op(*op);
      if (!copy) return in_op(op->name(), op->result()->name, cannot_change_input_shape(copy.problem().message));
      for (size_t i = 0; i < op->results.size(); ++i) note(op->results[i], (*copy)->results[i]);
    }
    for (const Op* fetch : old_.outputs()) graph_.add_output(output_name(fetch), copy_of(fetch->input()));
    return std::move(graph_);
  }

 private:
  void note(const Value* old_value, Value* copy) {
    copy->name = old_value->name;
    copies_[old_value->id] = copy;
    if (old_value->rank() == 4 && copy->rank() == 4) new_sizes_[image_size(old_value)] = image_size(copy);
  }

  Value* copy_of(const Value* value) {
    Value*& copy = copies_[value->id];
    if (copy) return copy;
    return copy = value->data ? graph_.add_weight(*value->data, value->name)
                              : graph_.add_unread_weight(value->unread_weight.value_or(0), value->type, value->name);
  }

  Result<Ints> resized_anew(const Op& op, const Value* x) const {
    const auto is_fixed_image = [](const Value* value) { return value->rank() == 4 && is_static(value->shape()); };
    if (!is_fixed_image(op.input()) || !is_fixed_image(x))
      return cannot_change_input_shape("it resizes no image of a fixed size");
    const Ints from = image_size(op.input());
    const Ints to = image_size(op.result());
    const auto earlier = new_sizes_.find(to);
    Ints by_ratio = image_size(x);
    bool whole = true;
    for (const size_t side : {0, 1}) {
      whole = whole && (to[side] % from[side] == 0 || from[side] % to[side] == 0);
      by_ratio[side] = by_ratio[side] * to[side] / from[side];
    }
    // A pooled tensor has the same size for every input, so its ratio says nothing.
    const bool ratio_holds = whole && (from != image_size(x) || earlier == new_sizes_.end());
    if (earlier != new_sizes_.end() && (prefers_earlier_tensor_ || !ratio_holds)) return earlier->second;
    if (ratio_holds) return by_ratio;
    return cannot_change_input_shape(
        cat("it resizes ", from, " to ", to, ", which is no whole ratio and the size of no earlier tensor"));
  }

  Result<Op*> copy_op(const Op& op) {
    if (!op.def) return cannot_change_input_shape("this op is not known, so neither is its new shape");
    graph_.set_origin(op.origin);
    OpSpec spec = op;
    for (Operand& operand : spec.inputs) operand.value = copy_of(operand.value);
    if (is_optimized_ && !survives_resizing(op, spec))
      return cannot_change_input_shape("it has been optimized for the old input size");
    const auto is_empty = [](const Value* value) { return element_count(value->shape()) == 0; };
    if (is_empty(op.result()) || std::ranges::any_of(spec.inputs, is_empty, &Operand::value)) {
      return cannot_change_input_shape("an empty tensor does not tell how its size follows that of the input");
    }
    const auto is_computed_size = [&](const AttributeOperand& each) {
      return op.input(each.slot) && !op.input(each.slot)->is_weight();
    };
    const bool follows_by_itself = std::ranges::any_of(op.def->attribute_operands, is_computed_size);
    if (op.type == ops::reshape2 && !follows_by_itself) {
      spec = {op.type, {{"X", spec.input()}}, {{attr::shape, TRY(reshaped_anew(op, spec.input()->shape()))}}};
    }
    if (has_trait(&op, Trait::kResizes) && !follows_by_itself && !op.input("Scale") &&
        (op.attrs[attr::scales].empty() || has_attribute_operands(op))) {
      spec.inputs = {{"X", spec.input()}};
      spec.attrs.set(attr::size, TRY(resized_anew(op, spec.input())));
    }
    if (op.type == ops::conv2d_transpose && op.attrs[attr::output_size].size() == 2 && spec.input()->rank() == 4) {
      Ints size = op.attrs[attr::output_size];
      for (const size_t side : {0, 1}) {
        size[side] += (image_size(spec.input())[side] - image_size(op.input())[side]) * op.attrs[attr::strides][side];
      }
      spec.attrs.set(attr::output_size, size);
    }
    Op* copy = TRY(Builder(graph_).try_add(std::move(spec)));
    if (copy->results.size() != op.results.size())
      return cannot_change_input_shape("it would give another number of results");
    for (const Value* result : copy->results) TRY(check_shape_limits(result->shape()));
    return copy;
  }

  const Graph& old_;
  Graph graph_;
  Values copies_;
  std::map<Ints, Ints> new_sizes_;  // From the old height and width of a tensor so far to its new ones.
  bool is_optimized_;
  bool prefers_earlier_tensor_;
};

}  // namespace

Result<Graph> with_input_shape(const Graph& graph, const Shape& shape, bool is_optimized) {
  // At odd sizes a doubled tensor no longer matches the one that it is added to, and must follow that one instead.
  Result<Graph> by_ratio = Rebuilder(graph, is_optimized, false).rebuild(shape);
  if (by_ratio) return by_ratio;
  Result<Graph> by_earlier = Rebuilder(graph, is_optimized, true).rebuild(shape);
  return by_earlier ? std::move(by_earlier) : std::move(by_ratio);
}

}  // namespace pdopt::paddlejs
