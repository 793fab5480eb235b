// An op as a file has it: Paddle's spelling of any year, with tensors referred to by name.
#pragma once

#include <string>
#include <vector>

#include "ir/attributes.h"

namespace pdopt {

struct Slot {
  Word name;
  Names tensors;
};

using Slots = std::vector<Slot>;

// An input slot named "@axis" holds the tensors that give the attribute `axis` its value.
inline constexpr Word kAttributeMark = "@";

// What Paddle fills a variable with that one way of a branch leaves unset. The op "unset" gives it.
inline constexpr double kUnsetValue = 1.77113e27;

struct OpDesc;

// The body of a loop or a branch. Its arguments are the op's X and then its Captured, under names of the block's own.
struct BlockDesc {
  Names arguments;
  std::vector<OpDesc> ops;
  Names results;
};

struct OpDesc {
  Word type;
  Slots inputs;
  Slots outputs;
  Attributes attrs;
  std::vector<BlockDesc> blocks;
};

// Empty if there is no such slot.
inline std::span<const Name> tensors_in(const Slots& slots, Word name) {
  for (const Slot& slot : slots) {
    if (slot.name == name) return slot.tensors;
  }
  return {};
}

}  // namespace pdopt
