// Applying an op's definition: to types while a graph is built, and to tensors when it is evaluated.
#pragma once

#include "ops/op_def.h"

namespace pdopt {

// A weight's values, or a result's if inference knows them all.
std::optional<Tensor> known_values(const Value* value);

bool is_attribute_operand(const OpDef& def, SlotName slot);
bool has_attribute_operands(const OpSpec& spec, const OpDef& def);
inline bool has_attribute_operands(const Op& op) { return has_attribute_operands(op, *op.def); }

// The op's attributes, overridden by the operands that stand for them. What is not known of those comes as a symbol
// in an integer attribute and as NaN in a real one.
Result<Attributes> resolved_attributes(const OpSpec& spec, const OpDef& def);

// The same from `tensors`, which are in the order of spec.inputs, and null where nothing is known.
Result<Attributes> attributes_given(const OpSpec& spec, const OpDef& def, std::span<const Tensor* const> tensors);

// Checks the op's inputs, and gives its results' types.
Result<Types> infer_types(const OpSpec& spec, const OpDef& def);

// Works out the values of the op's small results, so that sizes computed from sizes are known where they are used.
void infer_values(Op& op);

// Runs the op's kernel. `inputs` are in the order of op.inputs; one that is only asked for its shape may be null.
// An op that owns blocks needs `run_block`.
Result<Tensors> run_op(const Op& op, std::span<const Tensor* const> inputs, const BlockRunner& run_block = {});

// The two halves of that, for a call with all of its sizes known. The types have been checked against the limits.
Result<Types> result_types(const Op& op, const Call& call);
Result<Tensors> run_call(const Op& op, Call call);

// Whether the op looks only at the shape of what is in this slot.
bool reads_only_shape(const Op& op, SlotName slot);

}  // namespace pdopt
