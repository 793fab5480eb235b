#include <algorithm>

#include "onnx/write/mappers/family.h"
#include "ops/builder.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

// Empty if no constant gives the result's shape for every input.
Wire reshaped_by_constant(const Mapping& m) {
  const std::optional<Ints> shape = reshape_attribute(m.shape(), m.result_shape());
  return shape ? reshape(m.in(), *shape) : Wire();
}

Wire map_reshape(Mapping& m) {
  const Wire result = m.is_open(attr::shape) ? reshaped_by_constant(m) : Wire();
  return result ? result : reshape(m.in(), m.ints(attr::shape));
}

Wire map_flatten_range(Mapping& m) {
  if (const Wire result = reshaped_by_constant(m)) return result;
  const int64_t dims = rank(m.shape());
  Ints leading(from_front(m.attrs[attr::start_axis], dims), 0);
  leading.push_back(-1);
  const Wire trailing = sizes_of(m.in(), from_front(m.attrs[attr::stop_axis], dims) + 1, dims);
  return reshape(m.in(), concat({m.network.ints(leading), trailing}, 0));
}

Wire map_flatten(Mapping& m) {
  if (m.in()->data && element_count(m.result_shape()) > 0) return reshape(m.in(), m.result_shape());
  return node("Flatten", {m.in()}, {{"axis", from_front(m.attrs[attr::axis], rank(m.shape()) + 1)}});
}

// Paddle leaves a listed axis that is not 1, where ONNX would fail.
Wire map_squeeze(Mapping& m) {
  const Ints& listed = m.attrs[attr::axes];
  if (listed.empty() && !is_static(m.shape()))
    return m.refuse("it drops every axis of size 1, and some of the sizes are open");
  if (std::ranges::count_if(m.shape(), is_symbol) > std::ranges::count_if(m.result_shape(), is_symbol)) {
    m.diagnostics.push_back(info("onnx-differs",
                                 "it drops an axis of an open size. Paddle keeps that axis where it is longer than 1, "
                                 "and ONNX Runtime then stops with an error"));
  }
  Ints axes = iota(rank(m.shape()));
  std::erase_if(axes, [&](int64_t axis) {
    const auto is_this = [&](int64_t each) { return from_front(each, rank(m.shape())) == axis; };
    return listed.empty() ? m.shape()[axis] != 1
                          : std::ranges::none_of(listed, is_this) || !may_equal(m.shape()[axis], 1);
  });
  return squeeze(m.in(), axes);
}

// Paddle inserts the axes one after another, and ONNX all at once.
Wire map_unsqueeze(Mapping& m) {
  Ints axes;
  for (const int64_t listed : m.attrs[attr::axes]) {
    const int64_t position = from_front(listed, rank(m.shape()) + rank(axes) + 1);
    for (int64_t& earlier : axes) earlier += earlier >= position ? 1 : 0;
    axes.insert(std::ranges::upper_bound(axes, position), position);
  }
  return unsqueeze(m.in(), axes);
}

}  // namespace

void add_reshape_mappers(MapperTable& table) {
  table[ops::reshape2] = map_reshape;
  table[ops::flatten_contiguous_range] = map_flatten_range;
  table[ops::flatten2] = map_flatten;
  table[ops::squeeze2] = map_squeeze;
  table[ops::unsqueeze2] = map_unsqueeze;
  table[ops::assign] = [](Mapping& m) { return m.in(); };
}

}  // namespace pdopt::onnx
