// The identity of an op, which the compiler checks. What an op means is in its definition, in src/ops.
#pragma once

#include <cstdint>

#include "base/word.h"

namespace pdopt {

// Makes the enumerators, and keeps their spelling as the ops' names.
#define PDOPT_OP_TYPES(...)                    \
  enum class OpType : uint8_t { __VA_ARGS__ }; \
  inline constexpr const char* kOpTypeNames = #__VA_ARGS__

// clang-format off
PDOPT_OP_TYPES(
    // These two have no definition: an op of a file that we do not know, and the marker of an output.
    unknown, fetch,
    // Activations.
    abs, acos, acosh, asin, asinh, atan, atanh, cast, ceil, clip, cos, cosh, elu, erf, exp, floor, gelu, hard_sigmoid,
    hard_swish, isinf_v2, isnan_v2, leaky_relu, log, logical_not, mish, pow, reciprocal, relu, relu6, round, rsqrt,
    scale, selu, sigmoid, sign, sin, sinh, softplus, softsign, sqrt, square, swish, tan, tanh, trunc,
    // Several inputs that broadcast.
    bitwise_and, bitwise_or, bitwise_xor, elementwise_add, elementwise_div, elementwise_floordiv, elementwise_max,
    elementwise_min, elementwise_mod, elementwise_mul, elementwise_pow, elementwise_sub, equal, greater_equal,
    greater_than, less_equal, less_than, logical_and, logical_or, not_equal, prelu, where,
    // Fills and sizes.
    fill_any_like, fill_constant, fill_constant_batch_size_like, random, range, shape,
    // Reshapes and other ways to move values.
    assign, concat, expand_v2, flatten2, flatten_contiguous_range, gather, pad, pixel_shuffle, pixel_unshuffle,
    reshape2, shuffle_channel, slice, split, squeeze2, stack, tile, transpose2, unsqueeze2,
    // Reading and writing at computed positions.
    gather_nd, scatter_nd, take_along_axis, where_index,
    // Reductions and orders.
    arg_max, arg_min, cumsum, reduce_max, reduce_mean, reduce_min, reduce_prod, reduce_sum, top_k_v2, unique,
    // Layers.
    batch_norm, conv2d, conv2d_transpose, conv3d, conv3d_transpose, fc, group_norm, instance_norm, layer_norm,
    log_softmax, matmul_v2, pool2d, rnn, rnn_cell, rnn_hidden, rnn_matmul, rnn_origin, softmax,
    // Resizing and sampling.
    bilinear_interp_v2, grid_sampler, nearest_interp_v2, resample, roi_align,
    // Quantization.
    from_int8, to_int8,
    // Detection.
    box_coder, density_prior_box, matrix_nms, multiclass_nms, prior_box,
    // Ops that own blocks.
    branch, loop);
// clang-format on

#undef PDOPT_OP_TYPES

// So that code can say ops::relu.
namespace ops {
using enum OpType;
}

Word name_of(OpType type);

}  // namespace pdopt
