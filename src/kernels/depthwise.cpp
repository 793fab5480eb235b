// A task is one row of the result. Its input is reached through a table of pointers, one line for each row of taps, in
// which padding points at zeros. So the border needs no code of its own.
#include <algorithm>

#include "kernels/convolution.h"
#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

// So many neighbouring results share their weights and most of their inputs.
constexpr Index kStrip = 8;

using Pointers = Rows<const float*>;

struct Strip {
  Pointers lines;
  Index line_count;
  Input weights;  // A row for each tap.
  const float* bias;
  Bounds bounds;
  Output out;
  Index pixels;  // That are stored.
  Index channels;
};

template <Index kTaps, Index kStride, Index kPixels>
PDOPT_LOOP void convolve_strip(const Strip& given) {
  const Strip strip = given;
  for_each_vector(strip.channels, [&](Index channel) __attribute__((always_inline)) {
    Vector sums[kPixels];
    for (Vector& sum : sums) sum = load(strip.bias + channel);
    const float* const* line = strip.lines.data;
    const float* weight = strip.weights.data + channel;
#pragma nounroll
    for (Index left = strip.line_count; left > 0; --left, line += strip.lines.stride) {
      Vector weights[kTaps];
      for (Index tap = 0; tap < kTaps; ++tap, weight += strip.weights.stride) weights[tap] = load(weight);
#pragma unroll
      for (Index pixel = 0; pixel < kPixels; ++pixel) {
        for (Index tap = 0; tap < kTaps; ++tap)
          sums[pixel] = multiply_add(load(line[pixel * kStride + tap] + channel), weights[tap], sums[pixel]);
      }
    }
    const Vector low = splat(given.bounds.low);
    const Vector high = splat(given.bounds.high);
    float* out = given.out.data + channel;
    const Index stride = given.out.stride;
    const Index pixels = given.pixels;
#pragma unroll
    for (Index pixel = 0; pixel < kPixels; ++pixel, out += stride) {
      if (pixel < pixels) store(out, clamped(sums[pixel], low, high));
    }
  });
}

// How a row of taps is walked. Any window can be walked one tap at a time, with a line of the table for each.
struct Walk {
  Index taps;
  Index stride;
  void (*whole_strip)(const Strip&);
  void (*half_strip)(const Strip&);
};

template <Index kTaps, Index kStride>
constexpr Walk kWalk{kTaps, kStride, convolve_strip<kTaps, kStride, kStrip>,
                     convolve_strip<kTaps, kStride, kStrip / 2>};

Walk walk_of(const Side& side) {
  for (const Walk& walk : {kWalk<3, 1>, kWalk<3, 2>, kWalk<5, 1>, kWalk<5, 2>, kWalk<7, 1>}) {
    if (side.dilation == 1 && side.taps == walk.taps && side.stride == walk.stride) return walk;
  }
  return kWalk<1, 1>;
}

Index line_length(const Side& side, const Walk& walk) {
  return (rounded_up(side.out, kStrip) - 1) * walk.stride + walk.taps;
}

PDOPT_LOOP void fill_line(Input row, Index width, Index first, Index step, const float* zeros,
                          std::span<const float*> line) {
  for (const float*& pointer : line) {
    pointer = first >= 0 && first < width ? row[first] : zeros;
    first += step;
  }
}

Index depthwise_weights_size(const Convolution& c) { return c.taps() * c.groups; }

void pack_depthwise_weights(const Convolution& c, const float* filter, float* packed) {
  for (Index tap = 0; tap < c.taps(); ++tap) {
    for (Index channel = 0; channel < c.groups; ++channel) *packed++ = filter[channel * c.taps() + tap];
  }
}

Workload depthwise_workload(const Convolution& c) {
  const Walk walk = walk_of(c.columns);
  const Index pointers = c.taps() / walk.taps * line_length(c.columns, walk);
  constexpr Index kBytesOfAPointer = sizeof(float*);
  return {c.batch * c.rows.out, rounded_up(c.groups, kLanes) + pointers * kBytesOfAPointer / Index{sizeof(float)}};
}

void convolve_depthwise(const Convolution& c, Input in, const Finish& finish, Output out, Tasks tasks, float* scratch) {
  const Walk walk = walk_of(c.columns);
  const Index width = c.columns.out;
  const float* zeros = scratch;
  fill_run(0, c.groups, scratch);
  const Pointers table{reinterpret_cast<const float**>(scratch + rounded_up(c.groups, kLanes)),
                       line_length(c.columns, walk)};
  // The chain follows in pieces that are still in the first cache.
  const Index piece = rounded_up(divided_up(2048, c.groups), kStrip);
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    Strip strip{table, 0, {c.weights, c.groups}, finish.bias, finish.bounds, {}, 0, c.groups};
    for (Index tap = 0; tap < c.rows.taps; ++tap) {
      const Index y = task % c.rows.out * c.rows.stride - c.rows.before + tap * c.rows.dilation;
      if (y < 0) strip.weights = strip.weights.from(c.columns.taps);
      for (Index first = 0; y >= 0 && y < c.rows.in && first < c.columns.taps; first += walk.taps) {
        fill_line(in.from((task / c.rows.out * c.rows.in + y) * c.columns.in), c.columns.in,
                  first * c.columns.dilation - c.columns.before, c.columns.stride / walk.stride, zeros,
                  {table[strip.line_count++], static_cast<size_t>(table.stride)});
      }
    }
    for (Index start = 0; start < width; start += piece) {
      const Index end = std::min(start + piece, width);
      for (Index x = start; x < end; x += kStrip) {
        strip.lines = table.from(0, x * walk.stride);
        strip.out = out.from(task * width + x);
        strip.pixels = end - x;
        (strip.pixels > kStrip / 2 ? walk.whole_strip : walk.half_strip)(strip);
      }
      apply_chain(finish.chain, out, out, {task * width + start, end - start, 0, c.groups});
    }
  }
}

}  // namespace

const ConvolutionMethod kDepthwise{depthwise_weights_size, pack_depthwise_weights, depthwise_workload,
                                   convolve_depthwise};

}  // namespace pdopt::kernels
