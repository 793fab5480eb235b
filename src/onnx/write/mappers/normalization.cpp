// A normalization is one node where the opset and the element type allow it, and its formula otherwise.
#include "onnx/write/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire parameter(const Mapping& m, SlotName slot, Wire x, Wire shape) {
  return m.op.input(slot) ? reshape(m.in(slot, x->dtype), shape) : Wire();
}

Wire channel_list(const Mapping& m, SlotName slot, Wire x) { return parameter(m, slot, x, m.network.ints({-1})); }

Attributes epsilon_of(const Mapping& m) { return {{"epsilon", m.attrs[attr::epsilon]}}; }

// ONNX Runtime makes one kernel of this if the square is a Pow. In doing so it loses an epsilon in float64, and takes
// in a Cast that comes before, even one from integers.
Wire standardized(const Mapping& m, Wire x, const Ints& axes) {
  const Wire centred = x - reduce("ReduceMean", x, axes, true);
  const Op* before = m.op.input()->producer;
  const bool may_fuse = x->dtype == DType::kFloat32 && !(before && before->is(ops::cast, ops::range));
  const Wire square = may_fuse ? power(centred, 2) : centred * centred;
  return centred / unary("Sqrt", reduce("ReduceMean", square, axes, true) + m.attrs[attr::epsilon]);
}

Wire scaled_and_shifted(const Mapping& m, Wire x, Wire parameter_shape) {
  if (const Wire scale = parameter(m, "Scale", x, parameter_shape)) x = x * scale;
  if (const Wire bias = parameter(m, "Bias", x, parameter_shape)) x = x + bias;
  return x;
}

Wire map_batch_norm(Mapping& m) {
  Wires inputs{as_real(m.in())};
  for (const SlotName slot : SlotNames{"Scale", "Bias", "Mean", "Variance"})
    inputs.push_back(channel_list(m, slot, inputs[0]));
  return node("BatchNormalization", inputs, epsilon_of(m));
}

// `groups` is 0 for one group a channel.
Wire normalized_in_groups(const Mapping& m, int64_t groups) {
  const Wire x = as_real(m.in());
  Wire grouped = reshape(x, {0, groups, -1});
  if (x->dtype == DType::kFloat32 && groups > 0 && groups <= kLongestWalk) {
    const auto each_group = [&](double value) { return m.network.floats(Floats(groups, value)); };
    grouped = node("InstanceNormalization", {grouped, each_group(1), each_group(0)}, epsilon_of(m));
  } else {
    grouped = standardized(m, grouped, {2});
  }
  return scaled_and_shifted(m, reshape(grouped, shape_of(x)),
                            m.network.ints(with_dim(Ints(rank(m.shape()) - 1, 1), 0, -1)));
}

Wire map_instance_norm(Mapping& m) {
  if (m.dtype() != DType::kFloat32 || rank(m.shape()) < 3 || !m.op.input("Scale") || !m.op.input("Bias")) {
    return normalized_in_groups(m, 0);
  }
  const Wire x = m.in();
  return node("InstanceNormalization", {x, channel_list(m, "Scale", x), channel_list(m, "Bias", x)}, epsilon_of(m));
}

Wire map_layer_norm(Mapping& m) {
  const Wire x = as_real(m.in());
  const int64_t dims = rank(m.shape());
  const int64_t first = from_front(m.attrs[attr::begin_norm_axis], dims);
  const Wire shape = first + 1 == dims ? m.network.ints({-1}) : sizes_of(x, first, dims);
  if (m.opset() >= 17 && x->dtype == DType::kFloat32 && m.op.input("Scale")) {
    return node("LayerNormalization", {x, parameter(m, "Scale", x, shape), parameter(m, "Bias", x, shape)},
                {{"axis", first - dims}, {"epsilon", m.attrs[attr::epsilon]}});
  }
  Ints axes;
  for (int64_t axis = first; axis < dims; ++axis) axes.push_back(axis - dims);
  return scaled_and_shifted(m, standardized(m, x, axes), shape);
}

// Before opset 13 the node works on all axes from `axis` on, so the one that is meant goes last.
Wire map_softmax(Mapping& m) {
  const Word type = m.op.type == ops::softmax ? Word("Softmax") : "LogSoftmax";
  const int64_t axis = from_front(m.attrs[attr::axis], rank(m.shape()));
  Wire x = as_real(m.in());
  if (m.op.type == ops::log_softmax) x = clamped(x - reduce("ReduceMax", x, {axis}, true), kLowestLogit, 0);
  if (m.opset() >= 13) return unary(type, x, {{"axis", axis}});
  Ints order = iota(rank(m.shape()));
  std::swap(order[axis], order.back());
  return transpose(unary(type, transpose(x, order), {{"axis", rank(order) - 1}}), order);
}

}  // namespace

void add_normalization_mappers(MapperTable& table) {
  table[ops::batch_norm] = map_batch_norm;
  table[ops::group_norm] = [](Mapping& m) { return normalized_in_groups(m, m.attrs[attr::groups]); };
  table[ops::instance_norm] = map_instance_norm;
  table[ops::layer_norm] = map_layer_norm;
  table[ops::softmax] = map_softmax;
  table[ops::log_softmax] = map_softmax;
}

}  // namespace pdopt::onnx
