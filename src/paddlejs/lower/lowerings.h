// The lowerings, a file each, and what they share. Each rewrites what the runtime cannot do into what it can, or into
// what another lowering takes further. Every shape is fixed by now.
#pragma once

#include "paddlejs/runtime/textures.h"
#include "passes/rewriter.h"

namespace pdopt::paddlejs {

bool lower_loops(Rewriter& rewriter, Op& op);
bool lower_quantization(Rewriter& rewriter, Op& op);
bool lower_constants(Rewriter& rewriter, Op& op);
bool lower_types(Rewriter& rewriter, Op& op);
bool lower_normalizations(Rewriter& rewriter, Op& op);
bool lower_reductions(Rewriter& rewriter, Op& op);
bool lower_movement(Rewriter& rewriter, Op& op);
bool lower_positions(Rewriter& rewriter, Op& op);
bool lower_lstm(Rewriter& rewriter, Op& op);
bool lower_box_decoding(Rewriter& rewriter, Op& op);
bool lower_ranks(Rewriter& rewriter, Op& op);
// These come after lower_ranks, and so see four dimensions.
bool lower_activations(Rewriter& rewriter, Op& op);
bool lower_arithmetic(Rewriter& rewriter, Op& op);
bool lower_softmax(Rewriter& rewriter, Op& op);
bool lower_slices(Rewriter& rewriter, Op& op);
bool lower_matrix_products(Rewriter& rewriter, Op& op);
bool lower_transposed_convolutions(Rewriter& rewriter, Op& op);
bool lower_sampling(Rewriter& rewriter, Op& op);
bool lower_for_old_runtime(Rewriter& rewriter, Op& op);

// Marks the activations that run inside the op before them. It is a step over the whole graph, not a rewrite.
inline constexpr Pass kFuseActivations{"fuse-activations", "Runs activations inside the op before them.", nullptr};
void fuse_activations(Rewriter& rewriter, Runtime runtime);

// A reshape that looks through the reshapes before it.
Value* view(Builder& builder, Value* x, const Shape& shape);
// [1, all before the axis, the axis, all after it].
Shape with_axis_as_height(const Shape& shape, int64_t axis);

Value* expanded(Builder& builder, Value* x, const Shape& shape);
// Keeps the axis, with size 1.
Value* reduced(Builder& builder, OpType type, Value* x, const Ints& axes);
Value* pooled(Builder& builder, Value* x, std::string type, Ints window, Ints strides = {1, 1});
// Picks positions along an axis.
Value* picked(Rewriter& rewriter, Value* x, int64_t axis, const Ints& positions);
// Multiplies along an axis by a [size, new size] matrix.
Value* mixed(Builder& builder, Value* x, int64_t axis, const Tensor& matrix);

Value* magnitude(Builder& builder, Value* x);
Value* power(Builder& builder, Value* x, double exponent);
// 1 where x is above zero, and 0 elsewhere.
Value* is_positive(Builder& builder, Value* x);
// `condition` holds zeros and ones. The result may still have to be expanded.
Value* selected(Builder& builder, Value* condition, Value* if_true, Value* if_false);

// exp(x) for an x of at most zero, and its mean along an axis, both times `lift`. In half floats the many small terms
// of a long axis would vanish without it, and their sum would overflow with it.
struct Exponentials {
  Value* each;
  Value* mean;
  double lift;
};
Exponentials exponentials(Builder& builder, Value* shifted, int64_t axis);

}  // namespace pdopt::paddlejs
