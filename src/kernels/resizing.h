// Nearest and bilinear resizing of images whose channels come last.
#pragma once

#include "kernels/chain.h"

namespace pdopt::kernels {

// One result along one side: (1 - weight) * input[low] + weight * input[high], or just input[low] at a weight of 0.
struct Tap {
  Index low;
  Index high;
  float weight;
};

struct Resize {
  Index height;
  Index width;
  Index channels;
  std::span<const Tap> rows;
  std::span<const Tap> columns;
};

// A task is one row of the result, counted through the whole batch. The scratch memory holds two such rows.
void resize(const Resize& resize, Input in, Chain chain, Output out, Tasks tasks, float* scratch);

}  // namespace pdopt::kernels
