// Moving values of any element type, whose `width` is 1, 2, 4 or 8 bytes. Strides count values.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/rows.h"

namespace pdopt::kernels {

struct CopyAxis {
  Index size;
  Index from;
  Index to;
};

// Drops axes of one value, joins those that can be walked as one, and puts the rest into a good order. Gives the part
// of `axes` that remains. No size may be 0.
std::span<CopyAxis> simplify_copy(std::span<CopyAxis> axes);
// Serves transposes, slices, joins and broadcasts. It is right for any axes, and fast for simplified ones.
void copy_strided(std::span<const CopyAxis> axes, Index width, const void* from, void* to, Tasks tasks);
// A task is one position along the first axis.
inline Workload copy_workload(std::span<const CopyAxis> axes) { return {axes.empty() ? 1 : axes[0].size}; }

// Picks positions along one axis of each block. Each position holds a run of `inner` values.
struct Picking {
  Index from_stride;  // From one block to the next.
  Index to_stride;
  Index inner;
  std::span<const int32_t> positions;  // A negative one gives `filler`.
  const void* filler = nullptr;        // One value.
};

// A task is one block.
void pick(const Picking& picking, Index width, const void* from, void* to, Tasks tasks);

}  // namespace pdopt::kernels
