// What a mapper sees of the op that it translates.
#pragma once

#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "ops/op_def.h"

namespace pdopt::onnx {

class Mapping {
 public:
  // `wires` holds each of the op's inputs, by the id of its value.
  Mapping(const Op& op, Network& network, const Wires& wires);

  int64_t opset() const { return network.opset(); }
  const Shape& shape(SlotName slot = "X") const { return op.input(slot)->shape(); }
  const Shape& result_shape() const { return op.result()->shape(); }
  // The element type that the first result is kept in. What a mapper returns is cast to it.
  DType dtype() const { return kept_type(op.result()); }
  DType kept_type(const Value* value) const;

  // Empty if the slot is.
  Wire in(SlotName slot = "X") const;
  Wire in(SlotName slot, DType dtype) const;
  Wires list(SlotName slot = "X") const;
  // X as float32, for nodes that ONNX Runtime has in no other type. Refuses float64, which would lose digits.
  Wire float_input();

  // An attribute as a tensor, which is computed if operands give it and their values are open.
  Wire ints(AttributeKey<Ints> attribute) const;
  Wire ints(AttributeKey<int64_t> attribute) const;
  Wire numbers(Word attribute, DType dtype) const;
  Wire number(AttributeKey<double> attribute, DType dtype) const;
  // Whether the attribute is known only when the model runs.
  bool is_open(Word attribute) const;

  // Gives an empty wire, so that a mapper can end with `return m.refuse(...)`.
  Wire refuse(std::string_view why);
  Wire refuse(std::string_view why, const Remedy& remedy);
  // Refuses, and gives false, if the opset is older.
  bool needs_opset(int64_t least, std::string_view what);
  // For an op with several results. Gives the first.
  Wire give(Wires all);

  const Op& op;
  Network& network;
  Attributes attrs;  // With what is known of the operands that stand for attributes.

  // Adds the nodes of one of the op's blocks, and gives its outputs.
  std::function<Wires(const Graph& block, const Wires& inputs)> add_block;
  Wires results;
  Diagnostics diagnostics;

 private:
  Wire wire_of(const Value* value) const;
  Values operands_for(Word attribute) const;

  const Wires& wires_;
  bool computes_sizes_ = false;
};

// Adds the nodes that compute the op, and gives its result.
using Mapper = Wire (*)(Mapping& m);

}  // namespace pdopt::onnx
