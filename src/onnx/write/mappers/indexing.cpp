// Reading and writing at positions that a tensor gives.
#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire index_of(const Mapping& m) { return m.in("Index", DType::kInt64); }

Wire map_scatter(Mapping& m) {
  const bool adds = m.attrs[attr::adds];
  if (adds && !m.needs_opset(16, "a scatter that adds")) return {};
  const Wire x = adds ? widened(m.in()) : m.in();
  return node("ScatterND", {x, index_of(m), m.in("Updates", x->dtype)},
              adds ? Attributes{{"reduction", "add"}} : Attributes());
}

Wire map_where_index(Mapping& m) {
  return transpose(node("NonZero", {m.in("Condition", DType::kBool)}, {}, DType::kInt64), {1, 0});
}

}  // namespace

void add_indexing_mappers(MapperTable& table) {
  table[ops::gather_nd] = [](Mapping& m) { return node("GatherND", {m.in(), index_of(m)}); };
  table[ops::scatter_nd] = map_scatter;
  table[ops::take_along_axis] = [](Mapping& m) {
    return node("GatherElements", {m.in(), index_of(m)}, {{"axis", m.attrs[attr::axis]}});
  };
  table[ops::where_index] = map_where_index;
}

}  // namespace pdopt::onnx
