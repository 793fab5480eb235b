#include "onnx/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire reduced_by(const Mapping& m, Word type) {
  return reduce(type, widened(m.in()), reduced_axes(m.attrs, rank(m.shape())), m.attrs.flag("keep_dim"));
}

// Of equal values the first wins, in ONNX too.
Wire position_by(const Mapping& m, Word type) {
  const Wire x = widened(m.in());
  if (!m.attrs.flag("flatten")) {
    const int64_t axis = from_front(m.attrs.integer("axis"), rank(m.shape()));
    return node(type, {x}, {{"axis", axis}, {"keepdims", m.attrs.flag("keepdims")}}, DType::kInt64);
  }
  const Wire position = node(type, {reshape(x, Ints{-1})}, {{"axis", 0}, {"keepdims", 0}}, DType::kInt64);
  return unsqueeze(position, iota(rank(m.result_shape())));
}

}  // namespace

void add_reduction_mappers(MapperTable& table) {
  table["reduce_sum"] = [](Mapping& m) { return reduced_by(m, "ReduceSum"); };
  table["reduce_mean"] = [](Mapping& m) { return reduced_by(m, "ReduceMean"); };
  table["reduce_max"] = [](Mapping& m) { return reduced_by(m, "ReduceMax"); };
  table["reduce_min"] = [](Mapping& m) { return reduced_by(m, "ReduceMin"); };
  table["reduce_prod"] = [](Mapping& m) { return reduced_by(m, "ReduceProd"); };
  table["arg_max"] = [](Mapping& m) { return position_by(m, "ArgMax"); };
  table["arg_min"] = [](Mapping& m) { return position_by(m, "ArgMin"); };
}

}  // namespace pdopt::onnx
