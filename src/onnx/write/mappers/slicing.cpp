#include <algorithm>

#include "onnx/write/mappers/family.h"
#include "onnx/write/mappers/window.h"
#include "passes/matching.h"

namespace pdopt::onnx {
namespace {

Ints axes_from_front(const Mapping& m, AttributeKey<Ints> attribute) {
  Ints axes = m.attrs[attribute];
  for (int64_t& axis : axes) axis = from_front(axis, rank(m.shape()));
  return axes;
}

// x[i] is one Gather, where a slice would need a Squeeze too.
Wire element_of(const Mapping& m, const Ints& axes, const Ints& dropped) {
  if (axes.size() != 1 || dropped != axes || m.is_open(attr::starts) || m.is_open(attr::ends)) return {};
  const int64_t start = m.attrs[attr::starts][0];
  if (start == INT64_MAX || m.attrs[attr::ends][0] != start + 1) return {};
  return gather(m.in(), axes[0], m.network.scalar(static_cast<double>(start), DType::kInt64));
}

// shape(x)[2:] is one node.
Wire sizes_in(const Mapping& m) {
  const Op* shape = producer_of(m.op.input(), ops::shape);
  const Wire x = m.in().source_if("Shape");
  if (!shape || !x || m.is_open(attr::starts) || m.is_open(attr::ends) || !m.attrs[attr::strides].empty() ||
      rank(m.result_shape()) != 1)
    return {};
  const int64_t begin = from_front(m.attrs[attr::starts][0], m.shape()[0]);
  return begin >= 0 && m.result_shape()[0] > 0 ? sizes_of(x, begin, begin + m.result_shape()[0]) : Wire();
}

Wire map_slice(Mapping& m) {
  const Ints axes = axes_from_front(m, attr::axes);
  Ints dropped = axes_from_front(m, attr::decrease_axis);
  std::ranges::sort(dropped);
  if (axes.empty()) return squeeze(m.in(), dropped);
  if (const Wire element = element_of(m, axes, dropped)) return element;
  if (const Wire sizes = sizes_in(m)) return sizes;

  // x[-1] arrives as -1:0, which can mean nothing else on an axis that is dropped.
  const Ints& steps = m.attrs[attr::strides];
  Ints zero_means(axes.size());
  for (size_t i = 0; i < axes.size(); ++i) {
    if (std::ranges::count(dropped, axes[i]) > 0 && (steps.empty() || steps[i] == 1)) zero_means[i] = INT32_MAX;
  }
  Wire ends = m.ints(attr::ends);
  if (std::ranges::max(zero_means) > 0) ends = where(equal(ends, 0), m.network.ints(zero_means), ends);
  const Wire strides = steps.empty() ? Wire() : m.ints(attr::strides);
  return squeeze(node("Slice", {m.in(), m.ints(attr::starts), ends, m.network.ints(axes), strides}), dropped);
}

Wires split_by_open_sections(const Mapping& m, int64_t axis) {
  const Wire given = m.ints(attr::sections);
  const Wire rest = size_of(m.in(), axis) - reduce("ReduceSum", maximum(given, 0), {0}, true);
  const Wire sizes = where(less(given, 0), rest, given);
  Wires parts;
  Wire start = m.network.ints({0});
  for (int64_t i = 0; i < std::ssize(m.op.results); ++i) {
    const Wire end = start + slice(sizes, 0, i, i + 1);
    parts.push_back(node("Slice", {m.in(), std::exchange(start, end), end, m.network.ints({axis})}));
  }
  return parts;
}

Wire map_split(Mapping& m) {
  const int64_t axis = from_front(m.attrs[attr::axis], rank(m.shape()));
  Ints sizes;
  for (const Value* result : m.op.results) sizes.push_back(result->shape()[axis]);
  if (is_static(sizes)) return m.give(split(m.in(), axis, sizes));
  if (!m.attrs[attr::sections].empty()) return m.give(split_by_open_sections(m, axis));
  Attributes attrs{{"axis", axis}};
  if (m.opset() >= 18) attrs.add("num_outputs", sizes.size());
  return m.give(m.network.add_node("Split", {m.in()}, attrs, std::vector(sizes.size(), m.dtype())));
}

Wire map_gather(Mapping& m) {
  const Wire index = m.in("Index", m.kept_type(m.op.input("Index")) == DType::kInt32 ? DType::kInt32 : DType::kInt64);
  return gather(m.in(), from_front(m.attrs[attr::axis], rank(m.shape())),
                rank(m.shape("Index")) == 2 ? squeeze(index, {1}) : index);
}

// Pad wraps only from opset 19.
Wire padded_in_circles(const Mapping& m, const Ints& paddings) {
  Wire x = m.in();
  for (int64_t axis = 0; axis < rank(m.shape()); ++axis) {
    const int64_t before = paddings[2 * axis];
    const int64_t after = paddings[2 * axis + 1];
    if (before == 0 && after == 0) continue;
    const Wire size = size_of(m.in(), axis);
    const auto margin = [&](int64_t at) { return slice(m.ints(attr::paddings), 0, at, at + 1); };
    x = gather(x, axis, modulo(positions(size + (margin(2 * axis) + margin(2 * axis + 1))) - margin(2 * axis), size));
  }
  return x;
}

Wire padded_by(const Mapping& m, Wire x, Wire margins) {
  const std::string& mode = m.attrs[attr::mode];
  if (mode != "constant") return node("Pad", {widened(x), margins}, {{"mode", mode == "reflect" ? "reflect" : "edge"}});
  if (m.is_open(attr::pad_value))
    return node("Pad", {widened(x), margins, m.number(attr::pad_value, widened(x)->dtype)});
  return pad(widened(x), margins, border_value(m.op, m.attrs[attr::pad_value]));
}

// Cropping comes last, so that a border may mirror values that are then cut off.
Wire map_pad(Mapping& m) {
  const Ints& paddings = m.attrs[attr::paddings];
  const std::string& mode = m.attrs[attr::mode];
  if (mode == "circular") return padded_in_circles(m, paddings);
  const int64_t dims = rank(m.shape());
  if (has_symbols(paddings)) {
    Ints order;
    for (int64_t i = 0; i < 2 * dims; ++i) order.push_back(i % dims * 2 + i / dims);
    return padded_by(m, m.in(), gather(m.ints(attr::paddings), 0, m.network.ints(order)));
  }
  Ints margins(2 * dims);
  for (int64_t i = 0; i < 2 * dims; ++i) margins[i % 2 * dims + i / 2] = std::max<int64_t>(paddings[i], 0);
  Wire x = m.in();
  if (margins != Ints(2 * dims)) x = padded_by(m, x, m.network.ints(margins));
  for (int64_t axis = 0; axis < dims; ++axis) {
    const int64_t after = paddings[2 * axis + 1];
    x = slice(x, axis, std::max<int64_t>(-paddings[2 * axis], 0), after < 0 ? after : kToTheEnd);
  }
  return x;
}

}  // namespace

void add_slicing_mappers(MapperTable& table) {
  table[ops::slice] = map_slice;
  table[ops::split] = map_split;
  table[ops::gather] = map_gather;
  table[ops::pad] = map_pad;
}

}  // namespace pdopt::onnx
