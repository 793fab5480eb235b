// The best few values along an axis, running sums, and the distinct values.
#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire map_top_k(Mapping& m) {
  return m.give(top_k(widened(m.in()), from_front(m.attrs[attr::axis], rank(m.shape())), m.ints(attr::k),
                      m.attrs[attr::largest]));
}

Wire map_cumsum(Mapping& m) {
  const Wire axis = m.network.scalar(static_cast<double>(m.attrs[attr::axis]), DType::kInt64);
  return node("CumSum", {widened(m.in()), axis},
              {{"exclusive", m.attrs[attr::exclusive]}, {"reverse", m.attrs[attr::reverse]}});
}

Wire map_unique(Mapping& m) {
  const Wire x = m.in("X", is_float(m.dtype()) ? m.dtype() : DType::kInt64);
  const Attributes attrs = rank(m.shape()) == 1 ? Attributes() : Attributes{{"axis", m.attrs[attr::axis]}};
  return m.give(m.network.add_node("Unique", {x}, attrs, {x->dtype, DType::kInt64, DType::kInt64, DType::kInt64}));
}

}  // namespace

void add_ordering_mappers(MapperTable& table) {
  table[ops::top_k_v2] = map_top_k;
  table[ops::cumsum] = map_cumsum;
  table[ops::unique] = map_unique;
}

}  // namespace pdopt::onnx
