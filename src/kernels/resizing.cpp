#include "kernels/resizing.h"

#include <utility>

#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

PDOPT_INLINE void blend_run(const float* low, const float* high, float weight, Index count, float* out) {
  if (weight == 0) return copy_run(low, count, out);
  if (count < kLanes) {
    for (Index i = 0; i < count; ++i) out[i] = low[i] * (1 - weight) + high[i] * weight;
    return;
  }
  const Vector of_low = splat(1 - weight);
  const Vector of_high = splat(weight);
  for_each_vector(count,
                  [&](Index at) { store(out + at, multiply_add(load(high + at), of_high, load(low + at) * of_low)); });
}

PDOPT_LOOP void resize_line(std::span<const Tap> taps, Index channels, Input line, Output out) {
  float* pixel = out.data;
  for (const auto [low, high, weight] : taps) {
    blend_run(line[low], line[high], weight, channels, pixel);
    pixel += out.stride;
  }
}

PDOPT_LOOP void blend_lines(const float* upper, const float* lower, float weight, Index pixels, Index channels,
                            Output out) {
  if (out.stride == channels) channels *= std::exchange(pixels, 1);
  for (Index x = 0; x < pixels; ++x) blend_run(upper + x * channels, lower + x * channels, weight, channels, out[x]);
}

}  // namespace

void resize(const Resize& resize, Input in, Chain chain, Output out, Tasks tasks, float* scratch) {
  const Index height = std::ssize(resize.rows);
  const Index width = std::ssize(resize.columns);
  // Neighbouring rows of the input have different parities, so each has its own half of the scratch memory.
  Index kept[2] = {-1, -1};
  const auto resized_line = [&](Index line) {
    float* values = scratch + line % 2 * width * resize.channels;
    if (std::exchange(kept[line % 2], line) != line)
      resize_line(resize.columns, resize.channels, in.from(line * resize.width), {values, resize.channels});
    return values;
  };
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    const Tap& tap = resize.rows[task % height];
    const Index top = task / height * resize.height;
    const float* upper = resized_line(top + tap.low);
    const float* lower = tap.weight == 0 ? upper : resized_line(top + tap.high);
    blend_lines(upper, lower, tap.weight, width, resize.channels, out.from(task * width));
    apply_chain(chain, out, out, {task * width, width, 0, resize.channels});
  }
}

}  // namespace pdopt::kernels
