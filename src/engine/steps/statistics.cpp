// Reductions, softmax and the normalizations that take their mean and variance from the input.
#include <algorithm>
#include <cmath>

#include "engine/steps/chain_builder.h"
#include "engine/steps/steps.h"
#include "kernels/row_statistics.h"

namespace pdopt::engine {
namespace {

using kernels::Index;
using kernels::Reduction;

// Room for the result of a reduction, which has one value for each row of the layout, end to end.
Place place_by_rows(Planner& planner, const Value* result, Shape shape, const Layout& layout) {
  for (size_t i = layout.row_axes; i < shape.size(); ++i) shape[layout.order[i]] = 1;
  const View room = planner.temporary({planner.type(result).dtype, shape}, layout.order);
  planner.set_view(result, *reshaped(room, planner.shape(result)));
  return planner.place(room);
}

// If the reduced axes lie together in memory with others inside them, as an image's sides do, this is a pool.
bool plan_reduction_as_pool(Planner& planner, Node& node, const Ints& axes, Reduction reduction, float factor) {
  const View& x = planner.view(node.op.input());
  const auto is_reduced = [&](int64_t axis) { return std::ranges::count(axes, axis) > 0; };
  const Ints order = memory_order(x);
  const int64_t inner_start = std::find_if(order.rbegin(), order.rend(), is_reduced).base() - order.begin();
  const Layout layout{order, inner_start};
  int64_t length = 1;
  int64_t run = 1;
  for (const int64_t axis : axes) length *= x.shape()[axis];
  for (int64_t i = inner_start; i > 0 && is_reduced(order[i - 1]); --i) run *= x.shape()[order[i - 1]];
  if (run != length || layout.columns(x.shape()) == 1 || !as_rows(x, layout)) return false;

  const kernels::Pooling sizes{reduction, reduction == Reduction::kSum ? 0 : -INFINITY, 1, to_index(length),
                               to_index(layout.columns(x.shape()))};
  const kernels::Workload work{to_index(layout.rows(x.shape()) / length)};
  planner.add_step([=, in = planner.place_rows(x, layout),
                    out = place_by_rows(planner, node.op.result(), x.shape(), Layout::along(x, axes))](Frame& frame) {
    const kernels::Span row{0, 1, 1};
    const kernels::Span column{0, sizes.width, factor};
    kernels::Pooling pooling = sizes;
    pooling.rows = {&row, 1};
    pooling.columns = {&column, 1};
    frame.share(work, [&](kernels::Tasks tasks, float*) {
      kernels::pool(pooling, frame[in], {}, frame[PlacedRows{out, sizes.channels}], tasks);
    });
    return kOk;
  });
  return true;
}

// Standardizes each row of the layout, or each group of rows, and then scales and shifts it in a chain.
bool plan_standardizing(Planner& planner, Node& node, const Layout& layout, const Shape& parameter_shape) {
  const Value* result = node.op.result();
  const Shape& shape = planner.shape(result);
  ChainBuilder chain(planner, shape, layout);
  for (const auto& [slot, formula] : {std::pair{SlotName("Scale"), kernels::Formula::kMultiply},
                                      std::pair{SlotName("Bias"), kernels::Formula::kAdd}}) {
    if (!node.op.input(slot)) continue;
    const Tensor* values = planner.constant(node.op.input(slot));
    if (!values) return false;
    const View spread = broadcast(planner.view_of(values->cast(DType::kFloat32).reshaped(parameter_shape)), shape);
    if (chain.add(formula, spread)) continue;
    // One value for each row, as a batch repeats its channels.
    View by_rows = spread;
    for (size_t axis = layout.row_axes; axis < shape.size(); ++axis) by_rows.type.shape[axis] = 1;
    chain.add(formula, planner.arranged(by_rows, layout.order));
  }
  View x = planner.view(node.op.input());
  if (!is_plain(x)) x = planner.arranged(x, layout.order);
  const Index columns = to_index(layout.columns(shape));
  const Index rows = node.op.is(ops::group_norm) ? to_index(shape[1] / node.attrs()[attr::groups]) : 1;
  const kernels::Workload work{to_index(layout.rows(shape)) / rows};
  const Value* last = chain.follow(result);
  // A group's rows have to lie end to end.
  planner.set_view(last, planner.temporary(planner.type(last), layout.order));
  planner.add_step([=, epsilon = static_cast<float>(node.attrs()[attr::epsilon]), in = planner.place(x),
                    out = planner.place(planner.view(last)), placed = chain.place()](Frame& frame) mutable {
    const kernels::Chain links = placed.bind(frame);
    const Index size = rows * columns;
    frame.share(work, [&](kernels::Tasks tasks, float*) {
      const Index at_once = kernels::divided_up(4096, size);
      for (Index first = tasks.begin; first < tasks.end; first += at_once) {
        const Index end = std::min(first + at_once, tasks.end);
        kernels::standardize(frame[PlacedRows{in, size}], size, epsilon, frame[PlacedRows{out, size}], {first, end});
        const kernels::Output by_row = frame[PlacedRows{out, columns}];
        kernels::apply_chain(links, by_row, by_row, {first * rows, (end - first) * rows, 0, columns});
      }
    });
    return kOk;
  });
  return true;
}

// The input as rows along some axes.
struct Lines {
  Lines(Planner& planner, const Value* x, const Ints& axes)
      : layout(Layout::along(planner.view(x), axes)),
        columns(to_index(layout.columns(planner.shape(x)))),
        work{to_index(layout.rows(planner.shape(x)))},
        in(planner.place_rows(planner.in_layout(x, layout), layout)) {}

  Layout layout;
  Index columns;
  kernels::Workload work;
  PlacedRows in;
};

Ints axis_of(Planner& planner, const Node& node) {
  return {from_front(node.attrs()[attr::axis], rank(planner.shape(node.op.input())))};
}

}  // namespace

bool plan_reduction(Planner& planner, Node& node) {
  const Shape& x = planner.shape(node.op.input());
  const Ints axes = reduced_axes(node.attrs(), rank(x));
  const int64_t length = element_count(x) / element_count(planner.shape(node.op.result()));
  const Reduction reduction = node.op.is(ops::reduce_max) ? Reduction::kLargest : Reduction::kSum;
  const float factor = node.op.is(ops::reduce_mean) ? 1 / static_cast<float>(length) : 1;
  if (plan_reduction_as_pool(planner, node, axes, reduction, factor)) return true;
  const Lines lines(planner, node.op.input(), axes);
  planner.add_step([=, out = place_by_rows(planner, node.op.result(), x, lines.layout)](Frame& frame) {
    frame.share(lines.work, [&](kernels::Tasks tasks, float*) {
      kernels::reduce_rows(reduction, frame[lines.in], lines.columns, factor, frame[PlacedRows{out}].data, tasks);
    });
    return kOk;
  });
  return true;
}

bool plan_arg_max(Planner& planner, Node& node) {
  if (node.attrs()[attr::flatten]) return false;
  const DType dtype = planner.type(node.op.result()).dtype;
  if (dtype != DType::kInt32 && dtype != DType::kInt64) return false;
  const Lines lines(planner, node.op.input(), axis_of(planner, node));
  planner.add_step(
      [=, out = place_by_rows(planner, node.op.result(), planner.shape(node.op.input()), lines.layout)](Frame& frame) {
        frame.share(lines.work, [&](kernels::Tasks tasks, float*) {
          kernels::find_largest(frame[lines.in], lines.columns, frame[out], dtype == DType::kInt64, tasks);
        });
        return kOk;
      });
  return true;
}

bool plan_softmax(Planner& planner, Node& node) {
  const Ints axes = axis_of(planner, node);
  const Lines lines(planner, node.op.input(), axes);
  const Shape& shape = planner.shape(node.op.input());
  if (Node* reader = planner.sole_reader(node.op.result()); reader && reader->op.is(ops::reduce_max) &&
                                                            reader->op.inputs.size() == 1 &&
                                                            reduced_axes(reader->attrs(), rank(shape)) == axes) {
    reader->is_done = true;
    planner.add_step(
        [=, out = PlacedRows{place_by_rows(planner, reader->op.result(), shape, lines.layout)}](Frame& frame) {
          frame.share(lines.work, [&](kernels::Tasks tasks, float*) {
            kernels::largest_of_softmax(frame[lines.in], lines.columns, frame[out].data, tasks);
          });
          return kOk;
        });
    return true;
  }
  const PlacedRows out = planner.place_rows(planner.make(node.op.result(), lines.layout), lines.layout);
  planner.add_step([=](Frame& frame) {
    frame.share(lines.work, [&](kernels::Tasks tasks, float*) {
      kernels::softmax(frame[lines.in], lines.columns, frame[out], tasks);
    });
    return kOk;
  });
  return true;
}

bool plan_layer_norm(Planner& planner, Node& node) {
  const Shape& shape = planner.shape(node.op.input());
  const int64_t first = from_front(node.attrs()[attr::begin_norm_axis], rank(shape));
  return plan_standardizing(planner, node, Layout::plain(rank(shape), first),
                            Shape(shape.begin() + first, shape.end()));
}

bool plan_group_norm(Planner& planner, Node& node) {
  const Shape& shape = planner.shape(node.op.input());
  return plan_standardizing(planner, node, Layout::plain(rank(shape), 2),
                            with_dim(Shape(shape.size() - 1, 1), 0, shape[1]));
}

}  // namespace pdopt::engine
