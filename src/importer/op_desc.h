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

struct OpDesc {
  Word type;
  Slots inputs;
  Slots outputs;
  Attributes attrs;
};

// Empty if there is no such slot.
inline std::span<const Name> tensors_in(const Slots& slots, Word name) {
  for (const Slot& slot : slots) {
    if (slot.name == name) return slot.tensors;
  }
  return {};
}

}  // namespace pdopt
