// Ops that move values. Most need no step, as their result is another view of their input.
#include <algorithm>

#include "engine/steps/steps.h"
#include "kernels/moving.h"

namespace pdopt::engine {
namespace {

View reshaped_or_copied(Planner& planner, const Value* x, const Shape& shape) {
  if (const std::optional<View> same = reshaped(planner.view(x), shape)) return *same;
  return *reshaped(planner.in_layout(x, Layout::plain(rank(planner.shape(x)), 0)), shape);
}

// The order of the view's axes, with those of one value where an image has them if its channels come last.
Ints order_to_keep(const View& view) {
  const Layout pixels = Layout::pixels(std::max<int64_t>(rank(view.shape()), 2));
  return rank(view.shape()) >= 4 && as_rows(view, pixels) ? pixels.order : memory_order(view);
}

// Picks positions along an axis, and keeps the order of the axes in memory.
View picked(Planner& planner, View x, int64_t axis, const Ints& positions, std::optional<double> filler) {
  const Ints order = order_to_keep(x);
  const Layout layout{order, std::ranges::find(order, axis) - order.begin()};
  if (!as_rows(x, layout)) x = planner.arranged(x, order);
  View result = planner.temporary({x.type.dtype, with_dim(x.shape(), axis, std::ssize(positions))}, order);
  const PlacedRows from = planner.place_rows(x, layout);
  const PlacedRows to = planner.place_rows(result, layout);
  const kernels::Picking sizes{from.stride, to.stride, to_index(layout.columns(x.shape()) / x.shape()[axis])};
  const kernels::Workload work{to_index(layout.rows(x.shape()))};
  planner.add_step([=, narrow = std::vector<int32_t>(positions.begin(), positions.end()),
                    filling = Tensor::filled({x.type.dtype, {}}, filler.value_or(0))](Frame& frame) {
    kernels::Picking picking = sizes;
    picking.positions = narrow;
    if (filler) picking.filler = filling.bytes().data();
    frame.share(work, [&](kernels::Tasks tasks, float*) {
      kernels::pick(picking, std::ssize(filling.bytes()), frame[from.place], frame[to.place], tasks);
    });
    return kOk;
  });
  return result;
}

}  // namespace

bool plan_view(Planner& planner, Node& node) {
  const Op& op = node.op;
  View view = planner.view(op.input());
  const Shape& shape = planner.shape(op.result());
  if (op.is(ops::split)) {
    const int64_t axis = from_front(node.attrs()[attr::axis], rank(shape));
    int64_t start = 0;
    for (const Value* part : op.results) {
      planner.set_view(part, narrowed(view, axis, start, planner.shape(part)[axis]));
      start += planner.shape(part)[axis];
    }
    return true;
  }
  if (op.is(ops::slice)) {
    int64_t axis = 0;
    for (const auto& [start, step, count] : slice_ranges(node.attrs(), view.shape()))
      view = narrowed(view, axis++, start, count, step);
    view = *reshaped(view, shape);
  } else if (op.is(ops::transpose2)) {
    view = permuted(view, node.attrs()[attr::order]);
  } else {
    view = op.is(ops::expand_v2) ? broadcast(view, shape) : reshaped_or_copied(planner, op.input(), shape);
  }
  planner.set_view(op.result(), view);
  return true;
}

bool plan_join(Planner& planner, Node& node) {
  const Value* result = node.op.result();
  const TensorType& type = planner.type(result);
  const int64_t axis = from_front(node.attrs()[attr::axis], rank(type.shape));
  std::vector<View> parts;
  for (const Value* part : node.op.input_list()) {
    if (planner.type(part).dtype != type.dtype || element_count(planner.shape(part)) == 0) return false;
    const View& view = planner.view(part);
    parts.push_back(node.op.is(ops::stack) ? *reshaped(view, with_dim(type.shape, axis, 1)) : view);
  }
  const auto size_of = [](const View& part) { return element_count(part.shape()); };
  planner.make(result, {order_to_keep(*std::ranges::max_element(parts, {}, size_of)), rank(type.shape) - 1});
  int64_t start = 0;
  for (const View& part : parts) {
    const View target = narrowed(planner.view(result), axis, start, part.shape()[axis]);
    if (part != target) planner.copy(part, target);
    start += part.shape()[axis];
  }
  return true;
}

bool plan_shuffle(Planner& planner, Node& node) {
  const View& x = planner.view(node.op.input());
  const auto [split, order] = shuffle_as_transpose(node.op.type, node.attrs(), x.shape());
  const View shuffled = permuted(*reshaped(x, split), order);
  planner.copy(shuffled, *reshaped(planner.make(node.op.result(), {order_to_keep(x), 3}), shuffled.shape()));
  return true;
}

bool plan_gather(Planner& planner, Node& node) {
  const Tensor* index = planner.constant(node.op.input("Index"));
  if (!index) return false;
  const View& x = planner.view(node.op.input());
  const int64_t axis = from_front(node.attrs()[attr::axis], rank(x.shape()));
  Ints positions = index->to_ints();
  for (int64_t& position : positions) {
    position = from_front(position, x.shape()[axis]);
    if (position < 0 || position >= x.shape()[axis]) return false;
  }
  const View result =
      positions.size() == 1 ? narrowed(x, axis, positions[0], 1) : picked(planner, x, axis, positions, {});
  planner.set_view(node.op.result(), *reshaped(result, planner.shape(node.op.result())));
  return true;
}

bool plan_pad(Planner& planner, Node& node) {
  View padded = planner.view(node.op.input());
  for (int64_t axis = 0; axis < rank(padded.shape()); ++axis) {
    const Ints sources = pad_sources(node.attrs(), axis, padded.shape()[axis]);
    if (sources != iota(padded.shape()[axis]))
      padded = picked(planner, padded, axis, sources, node.attrs()[attr::pad_value]);
  }
  planner.set_view(node.op.result(), padded);
  return true;
}

}  // namespace pdopt::engine
