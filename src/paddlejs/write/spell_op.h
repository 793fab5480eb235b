#pragma once

#include "paddlejs/faults/faults.h"
#include "paddlejs/write/tensor_table.h"

namespace pdopt::paddlejs {

// Whether the runtime has an op of its own for this type.
bool has_spelling(OpType type);

// The type under which the user has registered this op with the runtime. Empty if there is none.
Word registered_type(const Op& op, const AllowedOps& allowed_ops);

// An op as the runtime wants it, but for its results and its fused activations. Any op that has to come before it is
// added to `document`.
RuntimeOp spell_op(const Op& op, TensorTable& tensors, Document& document);

// Whether the op's reader flattens its input by itself, so that this reshape needs no op.
bool is_absorbed_flatten(const Op& op);

// Under webgl_pack_channel the runtime packs some convolutions, and then ignores fuse_opt and misreads all filters but
// dense 1x1 ones. Where that would matter, this keeps the convolution from being packed.
void guard_against_packing(const Op& conv, RuntimeOp& spelled);

}  // namespace pdopt::paddlejs
