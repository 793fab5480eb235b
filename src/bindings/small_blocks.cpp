// Replaces `new` and `delete`. Shapes, names and attributes make many small, short-lived blocks, and malloc spends a
// tenth of a call on splitting and merging those. So they come from pages, each of which has blocks of one size.
// The pages and all larger blocks come from malloc.
#include <malloc.h>

#include <array>
#include <bitset>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

constexpr size_t kGrain = 16;
constexpr size_t kMostGrains = 16;
// A page starts at a multiple of this. It is a little shorter, so that malloc can put the next one right behind it.
constexpr size_t kPageSpacing = 16384;
constexpr size_t kPageBytes = kPageSpacing - 8;

struct FreeBlock {
  FreeBlock* next;
};

// Its blocks follow it.
struct alignas(kGrain) Page {
  size_t grains;
  size_t capacity = (kPageBytes - sizeof(Page)) / (grains * kGrain);
  size_t blocks_in_use = 0;
  FreeBlock* given_back = nullptr;  // While this is empty, the blocks in use are the first ones.
  Page* previous = nullptr;         // Among those with room for a block of this size.
  Page* next = nullptr;

  bool is_full() const { return blocks_in_use == capacity; }

  void* take() {
    const size_t index = blocks_in_use++;
    if (given_back) return std::exchange(given_back, given_back->next);
    return reinterpret_cast<std::byte*>(this + 1) + index * grains * kGrain;
  }

  // An empty page hands its blocks out in order again, which the processor's cache can follow.
  void give_back(void* block) { given_back = --blocks_in_use == 0 ? nullptr : new (block) FreeBlock{given_back}; }
};

// Protobuf allocates before this file's constructors would run, and one of those would then forget its blocks.
constinit std::array<Page*, kMostGrains + 1> pages_with_room{};  // A list for each size of block, in grains.
constinit std::bitset<UINTPTR_MAX / kPageSpacing + 1> has_page;

uintptr_t address_of(const void* block) { return reinterpret_cast<uintptr_t>(block); }

void* or_abort(void* memory) {
  if (memory) return memory;
  std::fputs("out of memory\n", stderr);
  std::abort();
}

void add_to_list(Page* page) {
  page->previous = nullptr;
  page->next = std::exchange(pages_with_room[page->grains], page);
  if (page->next) page->next->previous = page;
}

void take_off_list(const Page* page) {
  (page->previous ? page->previous->next : pages_with_room[page->grains]) = page->next;
  if (page->next) page->next->previous = page->previous;
}

[[gnu::noinline]] void add_page(size_t grains) {
  Page* page = new (or_abort(memalign(kPageSpacing, kPageBytes))) Page{grains};
  has_page[address_of(page) / kPageSpacing] = true;
  add_to_list(page);
}

[[gnu::noinline]] void remove_page(Page* page) {
  take_off_list(page);
  has_page[address_of(page) / kPageSpacing] = false;
  std::free(page);
}

}  // namespace

void* operator new(size_t bytes) {
  if (bytes == 0 || bytes > kMostGrains * kGrain) return or_abort(std::malloc(bytes));
  const size_t grains = (bytes + kGrain - 1) / kGrain;
  if (!pages_with_room[grains]) add_page(grains);
  Page* page = pages_with_room[grains];
  void* block = page->take();
  if (page->is_full()) take_off_list(page);
  return block;
}

void operator delete(void* block) noexcept {
  const size_t offset = address_of(block) % kPageSpacing;
  if (!has_page[address_of(block) / kPageSpacing] || offset >= kPageBytes) return std::free(block);
  Page* page = reinterpret_cast<Page*>(static_cast<std::byte*>(block) - offset);
  if (page->is_full()) add_to_list(page);
  page->give_back(block);
  // The last page with room stays, or one block that comes and goes would make and remove it each time.
  if (page->blocks_in_use == 0 && (page->previous || page->next)) remove_page(page);
}

[[gnu::flatten]] void operator delete(void* block, size_t) noexcept { operator delete(block); }
