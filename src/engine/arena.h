// Places buffers in one block of memory, so that those which are never alive together share their bytes.
#pragma once

#include <cstdint>
#include <span>

namespace pdopt::engine {

struct Tenancy {
  int64_t bytes = 0;
  // The first and the last step that use it.
  size_t first = SIZE_MAX;
  size_t last = 0;
  int64_t offset = 0;
};

// Sets the offsets, each to the start of a cache line, and gives the size of the block.
int64_t place_in_arena(std::span<Tenancy* const> tenancies);

}  // namespace pdopt::engine
