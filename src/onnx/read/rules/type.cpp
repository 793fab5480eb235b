// Nodes that change the element type: casts and quantization.
#include "onnx/format/element_type.h"
#include "onnx/read/graph_reading.h"
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

// Weights that are stored narrow are widened at once, however much they grow.
Expr converted(Expr x, DType dtype) {
  const std::optional<Tensor>& data = x.value()->data;
  return data && x.dtype() != dtype ? x.formula().constant(data->cast(dtype)) : x.cast(dtype);
}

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

struct Steps {
  int64_t axis;
  Expr sizes;
  std::optional<Expr> zero_point;  // Nothing if it is zero.
};

// Runtimes find whole patterns of these nodes, and compute them in integers, so ONNX output has them as they were.
Steps steps_of(NodeReading& n) {
  n.fate = NodeReading::Fate::kKept;
  n.ignore("saturate");
  n.supports(n.take<int64_t>("block_size", 0) == 0, "quantization in blocks is not supported");
  n.supports(n.in(1).dtype() == DType::kFloat32, "its scale must be float32");
  Steps steps{n.take<int64_t>("axis", 1), n.in(1)};
  if (element_count(steps.sizes.value()->shape()) == 1) steps.axis = 0;
  if (!n.has(2)) return steps;
  const std::optional<Tensor> known = known_values(n.in(2).value());
  if (!known || known->uniform_value() != 0) steps.zero_point = converted(n.in(2), DType::kFloat32);
  return steps;
}

Expr by_steps(OpType type, Expr x, const Steps& steps) {
  return x.formula().op(type, {{"X", x.value()}, {"Step", steps.sizes.value()}}, {{attr::axis, steps.axis}});
}

Exprs quantize(NodeReading& n) {
  const Steps steps = steps_of(n);
  const auto asked = n.take<int64_t>("output_dtype", 0);
  const std::optional<DType> dtype = n.has(2) ? n.in(2).dtype() : asked == 0 ? DType::kUInt8 : onnx::dtype_of(asked);
  if (!n.supports(dtype > DType::kBool && dtype < DType::kInt32, "only int8, uint8 and int16 are supported")) return {};
  const Expr x = n.in().cast(DType::kFloat32);
  if (dtype == DType::kInt8 && !steps.zero_point) return {by_steps(ops::to_int8, x, steps)};
  Expr codes = (x / along_axis(steps.sizes, x, steps.axis)).apply(ops::round, {{attr::to_even, true}});
  if (steps.zero_point) codes = codes + along_axis(*steps.zero_point, x, steps.axis);
  const double count = dtype == DType::kInt16 ? 65536 : 256;
  const double lowest = dtype == DType::kUInt8 ? 0 : -count / 2;
  return {codes.apply(ops::clip, {{attr::min, lowest}, {attr::max, lowest + count - 1}}).cast(*dtype)};
}

Exprs dequantize(NodeReading& n) {
  const Steps steps = steps_of(n);
  if (n.in().dtype() == DType::kInt8 && !steps.zero_point) return {by_steps(ops::from_int8, n.in(), steps)};
  Expr codes = converted(n.in(), DType::kFloat32);
  if (steps.zero_point) codes = codes - along_axis(*steps.zero_point, codes, steps.axis);
  return {codes * along_axis(steps.sizes, codes, steps.axis)};
}

}  // namespace

std::span<const Rule> type_rules() {
  static constexpr Rule kAll[] = {
      {"Cast", [](NodeReading& n) { return cast_to(n, n.take<int64_t>("to", 0)); }, Rule::kConverts},
      {"CastLike", cast_like, Rule::kConverts},
      {"DequantizeLinear", dequantize},
      {"QuantizeLinear", quantize},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
