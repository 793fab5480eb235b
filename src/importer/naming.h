#pragma once

#include "ops/op_def.h"

namespace pdopt {

// With a number, this is what a writer calls a tensor that a rewrite has made.
inline constexpr const char* kUnnamedPrefix = "tensor_";

// Names a value that has no name yet. A reshape holds the same values as its input, and may be gone soon, so the name
// goes to both.
inline void hand_on_name(Name name, Value* to) {
  for (; to && to->name.empty(); to = has_trait(to->producer, Trait::kReshapes) ? to->producer->input() : nullptr) {
    to->name = name;
  }
}

}  // namespace pdopt
