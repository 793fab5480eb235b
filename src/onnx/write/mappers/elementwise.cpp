// Both sides broadcast as in NumPy, but ONNX wants them in one element type.
#include <algorithm>

#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire side(const Mapping& m, SlotName slot) {
  return m.in(slot, std::max({m.kept_type(m.op.input("X")), m.kept_type(m.op.input("Y")), DType::kInt32}));
}

Wire left(const Mapping& m) { return side(m, "X"); }
Wire right(const Mapping& m) { return side(m, "Y"); }

template <Wire (*combine)(Term, Term)>
Wire map_pair(Mapping& m) {
  return combine(left(m), right(m));
}

Wire floor_quotient(Term x, Term y) { return is_float(x.wire->dtype) ? unary("Floor", x / y) : (x - modulo(x, y)) / y; }

// ONNX Runtime's integer Pow truncates an inexact result.
Wire any_power(Term x, Term y) {
  return is_float(x.wire->dtype) ? power(x, y) : unary("Round", power(as_real(x.wire), as_real(y.wire)));
}

Wire greater(Term x, Term y) { return less(y, x); }
Wire greater_or_equal(Term x, Term y) { return less_or_equal(y, x); }
Wire not_equal(Term x, Term y) { return unary("Not", equal(x, y)); }

Wire map_prelu(Mapping& m) {
  const Wire x = left(m);
  const Wire slope = right(m);
  const bool has_node = x->dtype == DType::kFloat32 && m.shape() == m.result_shape();
  return has_node ? node("PRelu", {x, slope}) : where(less(x, 0), x * slope, x);
}

Wire bitwise(Mapping& m, Word type) {
  return m.needs_opset(18, "bitwise ops") ? node(type, {left(m), right(m)}) : Wire();
}

}  // namespace

void add_elementwise_mappers(MapperTable& table) {
  table[ops::elementwise_add] = map_pair<(operator+)>;
  table[ops::elementwise_sub] = map_pair<(operator-)>;
  table[ops::elementwise_mul] = map_pair<(operator*)>;
  table[ops::elementwise_div] = map_pair<(operator/)>;
  table[ops::elementwise_floordiv] = map_pair<floor_quotient>;
  table[ops::elementwise_mod] = map_pair<modulo>;
  table[ops::elementwise_pow] = map_pair<any_power>;
  table[ops::elementwise_min] = map_pair<minimum>;
  table[ops::elementwise_max] = map_pair<maximum>;
  table[ops::bitwise_and] = [](Mapping& m) { return bitwise(m, "BitwiseAnd"); };
  table[ops::bitwise_or] = [](Mapping& m) { return bitwise(m, "BitwiseOr"); };
  table[ops::bitwise_xor] = [](Mapping& m) { return bitwise(m, "BitwiseXor"); };
  table[ops::prelu] = map_prelu;

  table[ops::equal] = map_pair<equal>;
  table[ops::not_equal] = map_pair<not_equal>;
  table[ops::less_than] = map_pair<less>;
  table[ops::less_equal] = map_pair<less_or_equal>;
  table[ops::greater_than] = map_pair<greater>;
  table[ops::greater_equal] = map_pair<greater_or_equal>;
  table[ops::logical_and] = [](Mapping& m) { return both(m.in("X", DType::kBool), m.in("Y", DType::kBool)); };
  table[ops::logical_or] = [](Mapping& m) { return either(m.in("X", DType::kBool), m.in("Y", DType::kBool)); };
  table[ops::where] = [](Mapping& m) { return where(m.in("Condition", DType::kBool), left(m), right(m)); };
}

}  // namespace pdopt::onnx
