// Pooling and reducing where the channels come last, so that all the channels of a pixel go through at once.
#pragma once

#include "kernels/chain.h"

namespace pdopt::kernels {

enum class Reduction : uint8_t { kSum, kLargest };

// The positions [begin, end) that one result covers along one side, and what it is multiplied by.
struct Span {
  Index begin;
  Index end;
  float factor;
};

struct Pooling {
  Reduction reduction;
  float start;  // What a window of no values gives.
  Index height;
  Index width;
  Index channels;
  std::span<const Span> rows;
  std::span<const Span> columns;
};

// A task is one row of the result, counted through the whole batch.
void pool(const Pooling& pooling, Input in, Chain chain, Output out, Tasks tasks);

}  // namespace pdopt::kernels
