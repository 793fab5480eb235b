// QuantizeLinear and DequantizeLinear, with a zero point of 0.
#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire stepped(Mapping& m, Word type, DType from) {
  const int64_t steps = element_count(m.shape("Step"));
  if (steps != 1 && !m.needs_opset(13, "a step for each channel")) return {};
  if (steps < 1) return m.refuse("the number of its steps is open");
  const Shape shape = steps == 1 ? Shape{} : Shape{steps};
  return node(type,
              {m.in("X", from), reshape(m.in("Step", DType::kFloat32), shape),
               m.network.constant(Tensor({DType::kInt8, shape}))},
              steps == 1 ? Attributes() : Attributes{{"axis", m.attrs[attr::axis]}}, m.dtype());
}

}  // namespace

void add_quantization_mappers(MapperTable& table) {
  table[ops::to_int8] = [](Mapping& m) { return stepped(m, "QuantizeLinear", DType::kFloat32); };
  table[ops::from_int8] = [](Mapping& m) { return stepped(m, "DequantizeLinear", DType::kInt8); };
}

}  // namespace pdopt::onnx
