// Which input positions an op reads. Kernels, lowerings and mappers all take their answers from here.
// Apart from broadcast_shapes(), these expect attributes that the op's shape rule has accepted.
#pragma once

#include "ir/attributes.h"
#include "ops/op_def.h"

namespace pdopt {

inline int64_t from_front(int64_t axis, int64_t rank) { return axis < 0 ? axis + rank : axis; }

std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b);

// A convolution's or a pool's window along one side, counted from the first after the channels, with SAME padding
// worked out. `before` and `after` are only meaningful for explicit padding or a known input size.
struct Window {
  int64_t size;
  int64_t stride;
  int64_t dilation;
  int64_t before;
  int64_t after;

  int64_t extent() const { return (size - 1) * dilation + 1; }
};
Window window_of(const Attributes& attrs, size_t side, int64_t input_size, int64_t kernel_size);
// Refuses strides, dilations and paddings that are malformed or absurd.
Status check_window_attributes(const Attributes& attrs, size_t sides = 2);

// The input positions [begin, end) that one output of a pool covers, and what an average divides by.
struct PoolSpan {
  int64_t begin;
  int64_t end;
  int64_t divisor;
};
std::vector<PoolSpan> pool_spans(const Attributes& attrs, size_t side, int64_t input_size, int64_t output_size);

enum class Resizing : uint8_t { kNearest, kLinear, kCubic };
Resizing resizing_of(OpType op_type, const Attributes& attrs);

// One output of a resize along one side: (1 - weight) * input[low] + weight * input[high]. For a cubic resize `low` may
// be -1, and `weight` is the distance from it.
struct ResizeTap {
  int64_t low;
  int64_t high;
  float weight;
};
std::vector<ResizeTap> resize_taps(OpType op_type, const Attributes& attrs, size_t side, int64_t input_size,
                                   int64_t output_size);
// The input positions that make up one output, each with its share.
using Blend = std::vector<std::pair<int64_t, float>>;
Blend blend_of(Resizing resizing, const ResizeTap& tap, int64_t input_size);

// What a slice takes of one axis.
struct SliceRange {
  int64_t start;
  int64_t step;
  int64_t count;
};
// One for each axis of a static input.
std::vector<SliceRange> slice_ranges(const Attributes& attrs, const Shape& input);

// The input position of each output position of `pad` along one axis, or -1 for the padding value.
Ints pad_sources(const Attributes& attrs, int64_t axis, int64_t input_size);

// Paddle's log_softmax takes no value to be further below the largest than this.
inline constexpr double kLowestLogit = -64;

// The axes that a reduction removes, from the front and in order.
Ints reduced_axes(const Attributes& attrs, int64_t rank);

// The one attribute of shuffle_channel, pixel_shuffle or pixel_unshuffle.
int64_t shuffle_factor(const Attributes& attrs);

// Such a shuffle is a transpose, by `order`, of its input reshaped to `split`.
struct SplitTranspose {
  Shape split;
  Ints order;
};
SplitTranspose shuffle_as_transpose(OpType op_type, const Attributes& attrs, const Shape& input);

}  // namespace pdopt
