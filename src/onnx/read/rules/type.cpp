// Nodes that change the element type.
#include "onnx/format/element_type.h"
#include "onnx/read/graph_reading.h"
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

Exprs cast_to(NodeReading& n, int64_t element_type) {
  n.ignore("saturate round_mode");  // They concern floats of 8 bits.
  const std::optional<DType> dtype = n.gives(element_type);
  if (!dtype) return {};
  const Expr x = n.in();
  const bool holds_codes = x.value()->data && (x.dtype() == DType::kInt8 || x.dtype() == DType::kUInt8);
  if (holds_codes && is_float(*dtype)) n.fate = NodeReading::Fate::kKept;
  return {converted(x, *dtype)};
}

Exprs cast_like(NodeReading& n) {
  const bool is_half = n.graph().file().typing_of(n.in(1).value()) == Typing::kHalves;
  return cast_to(n, is_half ? TensorProto::FLOAT16 : onnx::element_type(n.in(1).dtype()));
}

}  // namespace

std::span<const Rule> type_rules() {
  static constexpr Rule kAll[] = {
      {"Cast", [](NodeReading& n) { return cast_to(n, n.take<int64_t>("to", 0)); }, Rule::kConverts},
      {"CastLike", cast_like, Rule::kConverts},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
