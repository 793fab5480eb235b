// Adds ops to a graph, with their types inferred.
#pragma once

#include "ops/op_def.h"

namespace pdopt {

class Builder {
 public:
  explicit Builder(Graph& graph) : graph_(graph) {}

  Graph& graph() const { return graph_; }

  // For ops that come from a file. Attributes that are left out get their defaults.
  Result<Op*> try_add(OpSpec spec);
  // For ops that we make up, where a refusal would be our own bug.
  Op* add(OpSpec spec);
  Value* op(OpType type, std::vector<Operand> inputs, Attributes attrs = {});
  Value* apply(OpType type, Value* x, Attributes attrs = {});
  Value* combine(OpType type, Value* x, Value* y);

  Value* weight(Tensor data, Name name = {}) { return graph_.add_weight(std::move(data), name); }
  // A fill_constant op, which needs no weight.
  Value* full(Shape shape, double value, DType dtype = DType::kFloat32);

  // These give `x` itself where the op would do nothing. A reshaped weight is a view of it, not an op.
  // `shape` may hold symbols of x's shape, if reshape_attribute() can express it.
  Value* reshape(Value* x, const Shape& shape);
  Value* cast(Value* x, DType dtype);
  Value* transpose(Value* x, const Ints& order);
  Value* scale(Value* x, double factor, double bias = 0);
  Value* slice(Value* x, int64_t axis, int64_t start, int64_t end);
  Value* concat(const Values& parts, int64_t axis);

  Value* sum(Value* x, Value* y) { return combine(ops::elementwise_add, x, y); }
  Value* difference(Value* x, Value* y) { return combine(ops::elementwise_sub, x, y); }
  Value* product(Value* x, Value* y) { return combine(ops::elementwise_mul, x, y); }
  Value* quotient(Value* x, Value* y) { return combine(ops::elementwise_div, x, y); }
  Value* matmul(Value* x, Value* y) { return combine(ops::matmul_v2, x, y); }

 private:
  Graph& graph_;
};

// A `shape` attribute that reshapes `from` to `to` whatever their unknown sizes turn out to be: 0 for a size that
// stays in place, and -1 for at most one other.
std::optional<Ints> reshape_attribute(const Shape& from, const Shape& to);

}  // namespace pdopt
