#include "onnx/write/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire reduced_by(const Mapping& m, Word type) {
  return reduce(type, widened(m.in()), reduced_axes(m.attrs, rank(m.shape())), m.attrs[attr::keep_dim]);
}

// Of equal values the first wins, in ONNX too.
Wire position_by(const Mapping& m, Word type) {
  const Wire x = widened(m.in());
  if (!m.attrs[attr::flatten]) {
    const int64_t axis = from_front(m.attrs[attr::axis], rank(m.shape()));
    return node(type, {x}, {{"axis", axis}, {"keepdims", m.attrs[attr::keepdims]}}, DType::kInt64);
  }
  const Wire position = node(type, {reshape(x, Ints{-1})}, {{"axis", 0}, {"keepdims", 0}}, DType::kInt64);
  return unsqueeze(position, iota(rank(m.result_shape())));
}

}  // namespace

void add_reduction_mappers(MapperTable& table) {
  table[ops::reduce_sum] = [](Mapping& m) { return reduced_by(m, "ReduceSum"); };
  table[ops::reduce_mean] = [](Mapping& m) { return reduced_by(m, "ReduceMean"); };
  table[ops::reduce_max] = [](Mapping& m) { return reduced_by(m, "ReduceMax"); };
  table[ops::reduce_min] = [](Mapping& m) { return reduced_by(m, "ReduceMin"); };
  table[ops::reduce_prod] = [](Mapping& m) { return reduced_by(m, "ReduceProd"); };
  table[ops::arg_max] = [](Mapping& m) { return position_by(m, "ArgMax"); };
  table[ops::arg_min] = [](Mapping& m) { return position_by(m, "ArgMin"); };
}

}  // namespace pdopt::onnx
