#include "engine/arena.h"

#include <algorithm>
#include <map>

namespace pdopt::engine {
namespace {

constexpr int64_t kCacheLine = 64;

// Hands out the smallest gap that fits, and joins the gaps that touch.
class Gaps {
 public:
  int64_t take(int64_t bytes) {
    const auto fitting = by_size_.lower_bound({bytes, 0});
    if (fitting == by_size_.end()) {
      const int64_t offset = start_of_gap_before(end_);
      end_ = offset + bytes;
      return offset;
    }
    const auto [size, offset] = fitting->first;
    remove(offset);
    if (size > bytes) add(offset + bytes, size - bytes);
    return offset;
  }

  void give_back(int64_t offset, int64_t bytes) {
    const int64_t end = offset + bytes + (by_offset_.contains(offset + bytes) ? remove(offset + bytes) : 0);
    offset = start_of_gap_before(offset);
    add(offset, end - offset);
  }

  int64_t end() const { return end_; }

 private:
  void add(int64_t offset, int64_t size) {
    by_offset_[offset] = size;
    by_size_[{size, offset}];
  }

  int64_t remove(int64_t offset) {
    const int64_t size = by_offset_.extract(offset).mapped();
    by_size_.erase({size, offset});
    return size;
  }

  // Removes the gap that ends at `offset`, if there is one.
  int64_t start_of_gap_before(int64_t offset) {
    auto gap = by_offset_.lower_bound(offset);
    if (gap == by_offset_.begin()) return offset;
    const auto [start, size] = *--gap;
    return start + size == offset ? offset - remove(start) : offset;
  }

  std::map<int64_t, int64_t> by_offset_;
  std::map<std::pair<int64_t, int64_t>, bool> by_size_;
  int64_t end_ = 0;
};

}  // namespace

int64_t place_in_arena(std::span<Tenancy* const> tenancies) {
  // A step's new buffers arrive before the ones that it reads for the last time leave.
  std::multimap<size_t, Tenancy*> moves;
  for (Tenancy* tenancy : tenancies) {
    moves.emplace(2 * tenancy->first, tenancy);
    moves.emplace(2 * tenancy->last + 1, tenancy);
  }
  Gaps gaps;
  for (const auto& [time, tenancy] : moves) {
    const int64_t bytes = (tenancy->bytes / kCacheLine + 1) * kCacheLine;
    if (time % 2 == 0) {
      tenancy->offset = gaps.take(bytes);
    } else {
      gaps.give_back(tenancy->offset, bytes);
    }
  }
  return gaps.end();
}

}  // namespace pdopt::engine
