#include "kernels/pooling.h"

#include <algorithm>

#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

// A long sum is made of short ones, which keeps its rounding small and its values in the cache.
constexpr Index kPixelsOfAPart = 128;

// A rectangle of pixels, which is combined with the result so far.
struct Part {
  const float* first;
  Index height;
  Index line_stride;
  Index width;
  Index pixel_stride;
  bool continues;
  float factor;
};

template <Reduction kReduction, Index kVectors>
PDOPT_INLINE void combine_channels(const Part& part, float start, Index channel, Index lanes, float* out) {
  const auto combined = [](Vector a, Vector b) { return kReduction == Reduction::kSum ? a + b : larger(a, b); };
  Vector totals[kVectors];
  for (Vector& total : totals) total = splat(start);
  for (Index y = 0; y < part.height; ++y) {
    const float* pixel = part.first + y * part.line_stride + channel;
#pragma nounroll
    for (Index x = 0; x < part.width; ++x, pixel += part.pixel_stride) {
      for (Index v = 0; v < kVectors; ++v) totals[v] = combined(totals[v], load_some(pixel + v * kLanes, lanes));
    }
  }
  for (Index v = 0; v < kVectors; ++v) {
    float* target = out + channel + v * kLanes;
    if (part.continues) totals[v] = combined(load_some(target, lanes), totals[v]);
    store_some(target, totals[v] * splat(part.factor), lanes);
  }
}

template <Reduction kReduction>
PDOPT_LOOP void combine_part(const Part& given, float start, Index channels, float* out) {
  const Part part = given;
  Index at = 0;
  for (; at + 4 * kLanes <= channels; at += 4 * kLanes) combine_channels<kReduction, 4>(part, start, at, kLanes, out);
  for (; at + kLanes <= channels; at += kLanes) combine_channels<kReduction, 1>(part, start, at, kLanes, out);
  if (at < channels) combine_channels<kReduction, 1>(part, start, at, channels - at, out);
}

PDOPT_LOOP void pool_row(const Pooling& pooling, Input image, const Span& rows, Output out) {
  const auto combine =
      pooling.reduction == Reduction::kSum ? combine_part<Reduction::kSum> : combine_part<Reduction::kLargest>;
  float* result = out.data;
  for (const Span& columns : pooling.columns) {
    const float factor = rows.factor * columns.factor;
    const Index width = columns.end - columns.begin;
    if (width <= 0 || rows.end <= rows.begin) fill_run(pooling.start * factor, pooling.channels, result);
    const Index lines = width < kPixelsOfAPart / 8 ? 8 : 1;
    for (Index y = rows.begin; y < rows.end; y += lines) {
      for (Index x = columns.begin; x < columns.end; x += kPixelsOfAPart) {
        const bool is_last = y + lines >= rows.end && x + kPixelsOfAPart >= columns.end;
        combine({image[y * pooling.width + x], std::min(lines, rows.end - y), pooling.width * image.stride,
                 std::min(kPixelsOfAPart, columns.end - x), image.stride, y > rows.begin || x > columns.begin,
                 is_last ? factor : 1},
                pooling.start, pooling.channels, result);
      }
    }
    result += out.stride;
  }
}

}  // namespace

void pool(const Pooling& pooling, Input in, Chain chain, Output out, Tasks tasks) {
  const Index height = std::ssize(pooling.rows);
  const Index width = std::ssize(pooling.columns);
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    pool_row(pooling, in.from(task / height * pooling.height * pooling.width), pooling.rows[task % height],
             out.from(task * width));
    apply_chain(chain, out, out, {task * width, width, 0, pooling.channels});
  }
}

}  // namespace pdopt::kernels
