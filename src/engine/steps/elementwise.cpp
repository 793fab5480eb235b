// A chain that runs by itself. Its operands may broadcast in any way: the two innermost axes go to the kernel as rows
// and columns, and the others are counted through.
#include <algorithm>

#include "engine/steps/chain_builder.h"
#include "engine/steps/steps.h"

namespace pdopt::engine {
namespace {

// The input that the chain starts from, and whose order of axes the result takes.
const Value* main_input(Planner& planner, const Op& op) {
  if (!op.is(ops::elementwise_add, ops::elementwise_sub, ops::elementwise_mul, ops::elementwise_div)) return op.input();
  const auto weight_of = [&](const Value* value) {
    return std::pair{element_count(planner.shape(value)), !planner.constant(value)};
  };
  return weight_of(op.input("Y")) > weight_of(op.input()) ? op.input("Y") : op.input();
}

// Puts views of one shape into this order, and joins the axes that all of them can walk as one. Leaves at least two.
void join_axes(std::vector<View>& views, const Ints& order) {
  for (View& view : views) view = permuted(view, order);
  const Shape shape = views[0].shape();
  Shape joined;
  size_t previous = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const auto continues = [&](const View& view) { return view.strides[previous] == view.strides[axis] * shape[axis]; };
    if (joined.empty() || !std::ranges::all_of(views, continues)) joined.push_back(1);
    joined.back() *= shape[axis];
    previous = axis;
  }
  for (View& view : views) view = *reshaped(view, with_leading_ones(joined, 2));
}

// A copy of a broadcast operand need not repeat its values.
View arranged_without_repeats(Planner& planner, View operand, const Ints& order) {
  const Shape shape = operand.shape();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (operand.strides[axis] == 0) operand.type.shape[axis] = 1;
  }
  return broadcast(planner.arranged(operand, order), shape);
}

void share_chain(const Frame& frame, kernels::Chain chain, kernels::Input in, kernels::Output out,
                 const kernels::Region& whole) {
  constexpr kernels::Index kValuesOfATask = 4096;
  const bool by_rows = whole.columns <= kValuesOfATask;
  const kernels::Index length = by_rows ? whole.rows : whole.columns;
  const kernels::Index grain = by_rows ? kValuesOfATask / whole.columns : kValuesOfATask;
  frame.share({kernels::divided_up(length, grain)}, [&](kernels::Tasks tasks, float*) {
    const kernels::Index first = tasks.begin * grain;
    const kernels::Index count = std::min(tasks.end * grain, length) - first;
    kernels::apply_chain(
        chain, in, out,
        by_rows ? kernels::Region{first, count, 0, whole.columns} : kernels::Region{0, whole.rows, first, count});
  });
}

// The views are the result, the main input and then the operands.
void add_chain_step(Planner& planner, std::vector<kernels::Link> links, const std::vector<View>& views) {
  const int64_t outer_axes = rank(views[0].shape()) - 2;
  std::vector<Place> places;
  for (const View& view : views) places.push_back(planner.place(view));
  planner.add_step([=](Frame& frame) mutable {
    const Shape& shape = views[0].shape();
    const kernels::Region region{0, to_index(shape[outer_axes]), 0, to_index(shape.back())};
    for (int64_t block = 0, blocks = element_count(shape, 0, outer_axes); block < blocks; ++block) {
      const auto rows_of = [&](size_t index) {
        kernels::Output rows = frame[PlacedRows{places[index], to_index(views[index].strides[outer_axes])}];
        for (int64_t axis = outer_axes, rest = block; axis-- > 0; rest /= shape[axis])
          rows.data += rest % shape[axis] * views[index].strides[axis];
        return rows;
      };
      size_t next = 2;
      for (kernels::Link& link : links) {
        if (!kernels::takes_operand(link.formula)) continue;
        link.operand_has_columns = views[next].strides.back() != 0;
        link.operand = rows_of(next++);
      }
      share_chain(frame, links, rows_of(1), rows_of(0), region);
    }
    return kOk;
  });
}

}  // namespace

bool plan_elementwise(Planner& planner, Node& node) {
  const Value* x = main_input(planner, node.op);
  const Shape shape = planner.shape(node.op.result());
  ChainBuilder chain(planner, shape, std::nullopt);
  if (!chain.add(node, x)) return false;
  const Value* last = chain.follow(node.op.result());
  View in = broadcast(planner.view(x), shape);
  if (chain.links().empty()) {
    planner.set_view(last, in);
    return true;
  }

  const Ints order = memory_order(in);
  const auto innermost_stride = [&](const View& view) {
    return order.empty() || shape[order.back()] == 1 ? 1 : view.strides[order.back()];
  };
  if (innermost_stride(in) != 1) in = planner.arranged(in, order);
  std::vector<View> views{planner.make(last, {order, std::max<int64_t>(rank(shape) - 1, 0)}), in};
  for (const View& operand : chain.operands()) {
    const bool suits = innermost_stride(operand) == 0 || innermost_stride(operand) == 1;
    views.push_back(suits ? operand : arranged_without_repeats(planner, operand, order));
  }
  join_axes(views, order);
  add_chain_step(planner, chain.links(), views);
  return true;
}

}  // namespace pdopt::engine
