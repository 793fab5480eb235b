// What an op means, described once: its inputs, its attributes, its shape rule and its reference kernel.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "ir/graph.h"

namespace pdopt {

using Types = std::vector<TensorType>;

// One application of an op. A shape rule sees types only; a kernel sees tensors too.
struct Call {
  struct Argument {
    Word slot;
    const TensorType* type;
    const Tensor* tensor;
  };

  Word op_type;
  // Operands that stand for attributes are already in here, so no rule or kernel has to look for them.
  const Attributes& attrs;
  std::vector<Argument> arguments;

  bool has(Word slot) const;
  const TensorType& type(Word slot = "X") const;
  const Shape& shape(Word slot = "X") const { return type(slot).shape; }
  const Tensor& tensor(Word slot = "X") const;
  std::vector<Argument> list(Word slot = "X") const;
};

// A rule checks all that its kernel relies on. Dimensions may be symbols; it answers kUnknown where it cannot tell.
using ShapeRule = Result<Types> (*)(const Call& call);
// `results` come zeroed. One whose size depends on the values comes empty, and the kernel makes it.
using Kernel = Status (*)(const Call& call, std::span<Tensor> results);

enum class OpKind : uint8_t {
  kPointwise,  // Each value of X alone gives one value.
  kBroadcast,  // The same over several inputs, which broadcast as in NumPy.
  kReshape,    // The same values in the same order. Needs no kernel.
  kMovement,   // Copies values without looking at them.
  kNumeric,    // Computed in float32 whatever the element type.
  kOther,
};

// An input that overrides an attribute, such as reshape's ShapeTensor.
struct AttributeOperand {
  Word slot;
  Word attribute;
};

inline constexpr std::string_view kUsualOutputs = "Out Output Y";

struct OpDef {
  Word type;
  OpKind kind;
  std::string_view inputs;  // Slots, separated by spaces. "Bias?" is optional and "X*" is a list.
  Attributes attrs;         // Every attribute, with its default, which also gives its type.
  ShapeRule rule;
  Kernel kernel;
  std::vector<AttributeOperand> attribute_operands;  // Of two for one attribute, the later wins.
  // The slots that a file may keep the results in, in order. Others (XShape, Mask) are of no use for inference.
  std::string_view outputs = kUsualOutputs;
};

const OpDef* find_op(Word type);

const std::vector<OpDef>& all_ops();

inline bool has_kind(const Op* op, OpKind kind) { return op && op->def && op->def->kind == kind; }

}  // namespace pdopt
