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

struct Page {
  std::byte* start = nullptr;
  size_t block_bytes = 0;
  size_t capacity = 0;
  size_t blocks_in_use = 0;
  FreeBlock* given_back = nullptr;  // While this is empty, the blocks in use are the first ones.
  Page* next_with_room = nullptr;

  bool is_full() const { return blocks_in_use == capacity; }

  void* take() {
    const size_t index = blocks_in_use++;
    return given_back ? std::exchange(given_back, given_back->next) : static_cast<void*>(start + index * block_bytes);
  }

  // An empty page hands its blocks out in order again, which the processor's cache can follow.
  void give_back(void* block) { given_back = --blocks_in_use == 0 ? nullptr : new (block) FreeBlock{given_back}; }
};

// Protobuf allocates before this file's constructors would run, and one of those would then forget its blocks.
alignas(kGrain) constinit std::array<std::byte, kPages * kPageBytes> area{};
constinit std::array<Page, kPages> pages{};
constinit size_t pages_in_use = 0;
constinit std::array<Page*, kMostGrains + 1> pages_with_room{};  // A list for each size of block, in grains.

Page* new_page(size_t block_bytes) {
  if (pages_in_use == kPages) return nullptr;
  pages[pages_in_use] = {&area[pages_in_use * kPageBytes], block_bytes, kPageBytes / block_bytes};
  return &pages[pages_in_use++];
}

}  // namespace

void* operator new(size_t bytes) {
  if (bytes > 0 && bytes <= kMostGrains * kGrain) {
    const size_t grains = (bytes + kGrain - 1) / kGrain;
    Page*& page = pages_with_room[grains];
    if (!page) page = new_page(grains * kGrain);
    if (page) {
      void* block = page->take();
      if (page->is_full()) page = page->next_with_room;
      return block;
    }
  }
  if (void* block = std::malloc(bytes)) return block;
  std::fputs("out of memory\n", stderr);
  std::abort();
}

void operator delete(void* block) noexcept {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(block) - reinterpret_cast<uintptr_t>(area.data());
  if (offset >= area.size()) return std::free(block);
  Page& page = pages[offset / kPageBytes];
  if (page.is_full()) page.next_with_room = std::exchange(pages_with_room[page.block_bytes / kGrain], &page);
  page.give_back(block);
}

[[gnu::flatten]] void operator delete(void* block, size_t) noexcept { operator delete(block); }
