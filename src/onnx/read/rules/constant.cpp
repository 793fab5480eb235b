// Nodes that make a tensor from attributes and sizes.
#include "onnx/read/graph_reading.h"
#include "onnx/read/rules/rules.h"
#include "onnx/read/tensors.h"

namespace pdopt::from_onnx {
namespace {

Exprs constant(NodeReading& n) {
  if (const AttributeProto* value = n.take_message("value")) {
    const Result<Value*> stored = n.graph().stored(value->t(), n.node().output(0));
    return {stored ? n.of(*stored) : n.fail(stored.problem())};
  }
  if (n.has_attribute("value_float")) return {n.scalar(n.take("value_float", 0.0), DType::kFloat32)};
  if (n.has_attribute("value_floats")) return {n.floats(n.take("value_floats", Floats{}))};
  if (n.has_attribute("value_ints")) return {n.constant(Tensor::of_ints(n.take("value_ints", Ints{})))};
  if (!n.has_attribute("value_int")) return {};
  return {n.constant(Tensor::of_ints(n.take("value_int", Ints{})).reshaped({}))};
}

Exprs constant_of_shape(NodeReading& n) {
  const Expr sizes = n.list_at(0);
  const AttributeProto* given = n.take_message("value");
  if (!given) return {filled(sizes, 0, DType::kFloat32)};
  if (!n.gives(given->t().data_type())) return {};
  const Result<Tensor> value = values_of(given->t());
  if (!value) return {n.fail(value.problem())};
  if (!n.require(value->size() == 1, "its value must be one number")) return {};
  // A double does not hold every int64.
  if (!is_float(value->dtype()) && std::abs(value->at(0)) >= 0x1p53)
    return {n.constant(value->reshaped({})).expand({sizes})};
  return {filled(sizes, value->at(0), value->dtype())};
}

Exprs shape(NodeReading& n) {
  const Expr x = n.in();
  const auto bound = [&](Word name, int64_t usual) {
    return std::clamp<int64_t>(from_front(n.take(name, usual), x.rank()), 0, x.rank());
  };
  const int64_t begin = bound("start", 0);
  const int64_t end = std::max(begin, bound("end", x.rank()));
  return {x.sizes(begin, end)};
}

Exprs range(NodeReading& n) {
  const Expr start = n.in(0);
  return {n.op(ops::range, {{"Start", start.value()}, {"End", n.in(1).value()}, {"Step", n.in(2).value()}},
               {{attr::dtype, dtype_code(start.dtype())}})};
}

template <bool kIsNormal>
Exprs noise_like(NodeReading& n) {
  n.fate = NodeReading::Fate::kKept;
  n.ignore("seed");
  n.supports(n.in().dtype() == DType::kFloat32, "only float32 is supported");
  const Expr noise =
      n.op(ops::random, {{"Shape", n.in().sizes().value()}}, {{attr::mode, kIsNormal ? "normal" : "uniform"}});
  const double base = n.take(kIsNormal ? "mean" : "low", 0.0);
  return {noise * (kIsNormal ? n.take("scale", 1.0) : n.take("high", 1.0) - base) + base};
}

}  // namespace

std::span<const Rule> constant_rules() {
  static constexpr Rule kAll[] = {
      {"Constant", constant, Rule::kHandsOn},
      {"ConstantOfShape", constant_of_shape, Rule::kConverts},
      {"Identity", [](NodeReading& n) -> Exprs { return {n.in()}; }, Rule::kHandsOn},
      {"RandomNormalLike", noise_like<true>},
      {"RandomUniformLike", noise_like<false>},
      {"Range", range},
      {"Shape", shape},
      {"Size", [](NodeReading& n) -> Exprs { return {n.in().count().reshape({})}; }},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
