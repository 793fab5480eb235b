// Replaces `new` and `delete`. Shapes, names and attributes make many small, short-lived blocks, and malloc spends a
// tenth of a call on splitting and merging those. So they come from a fixed area, in which each page has blocks of
// one size. Larger blocks, and all blocks once the area is full, come from malloc.
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

constexpr size_t kGrain = 16;
constexpr size_t kMostGrains = 16;
constexpr size_t kPageBytes = 4096;
constexpr size_t kPages = 512;

struct FreeBlock {
  FreeBlock* next;
};

alignas(kGrain) std::array<std::byte, kPages * kPageBytes> area;
std::array<uint8_t, kPages> grains_in_page;
size_t pages_in_use = 0;
std::array<FreeBlock*, kMostGrains + 1> free_blocks;  // By their size in grains.

void add_free_block(void* block, size_t grains) { free_blocks[grains] = new (block) FreeBlock{free_blocks[grains]}; }

void add_page(size_t grains) {
  std::byte* page = &area[pages_in_use * kPageBytes];
  grains_in_page[pages_in_use++] = grains;
  for (size_t i = kPageBytes / (grains * kGrain); i-- > 0;) add_free_block(page + i * grains * kGrain, grains);
}

}  // namespace

void* operator new(size_t bytes) {
  if (bytes > 0 && bytes <= kMostGrains * kGrain) {
    const size_t grains = (bytes + kGrain - 1) / kGrain;
    if (!free_blocks[grains] && pages_in_use < kPages) add_page(grains);
    if (FreeBlock* block = free_blocks[grains]) return std::exchange(free_blocks[grains], block->next);
  }
  if (void* block = std::malloc(bytes)) return block;
  std::fputs("out of memory\n", stderr);
  std::abort();
}

void operator delete(void* block) noexcept {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(area.data());
  if (offset >= area.size()) return std::free(block);
  add_free_block(block, grains_in_page[offset / kPageBytes]);
}

[[gnu::flatten]] void operator delete(void* block, size_t) noexcept { operator delete(block); }
