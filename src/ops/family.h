// Shared by the files that define ops, a family each.
#pragma once

#include <array>

#include "ops/op_def.h"

namespace pdopt {

class OpTable {
 public:
  OpDef& define(OpType type, Trait traits, SlotSignature inputs, Attributes attrs, ShapeRule rule, Kernel kernel);
  // Null if the type has no definition.
  const OpDef* find(OpType type) const;

 private:
  std::array<std::optional<OpDef>, 256> defs_;  // By type.
};

void add_activation_ops(OpTable& table);
void add_control_flow_ops(OpTable& table);
void add_convolution_ops(OpTable& table);
void add_detection_ops(OpTable& table);
void add_elementwise_ops(OpTable& table);
void add_fill_ops(OpTable& table);
void add_indexing_ops(OpTable& table);
void add_matrix_ops(OpTable& table);
void add_movement_ops(OpTable& table);
void add_normalization_ops(OpTable& table);
void add_ordering_ops(OpTable& table);
void add_pooling_ops(OpTable& table);
void add_quantization_ops(OpTable& table);
void add_recurrent_ops(OpTable& table);
void add_reduction_ops(OpTable& table);
void add_reshape_ops(OpTable& table);
void add_resize_ops(OpTable& table);
void add_sampling_ops(OpTable& table);
void add_slicing_ops(OpTable& table);
void add_suppression_ops(OpTable& table);

// What a rule or kernel returns for a call that makes no sense. The caller adds which op it was.
[[gnu::cold]] Diagnostic invalid(std::string_view why);

Result<Types> same_as_input(const Call& call);
Status require_rank(const Call& call, SlotName slot, int64_t expected);
// Passes if the slot is empty.
Status require_count(const Call& call, SlotName slot, int64_t expected);
// An axis counted from the front, or why there is none.
Result<int64_t> checked_axis(int64_t axis, int64_t rank);
Result<DType> checked_dtype(int64_t code);

// A tensor seen as [outer, size, inner] around one axis.
struct AroundAxis {
  AroundAxis(const Shape& shape, int64_t axis)
      : outer(element_count(shape, 0, axis)), size(shape[axis]), inner(element_count(shape, axis + 1, rank(shape))) {}

  // The runs of values along the axis, and where each starts. Its values are `inner` apart.
  int64_t lines() const { return outer * inner; }
  int64_t start_of(int64_t line) const { return line / inner * size * inner + line % inner; }

  int64_t outer;
  int64_t size;
  int64_t inner;
};

}  // namespace pdopt
