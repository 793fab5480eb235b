// Checks what every pass relies on and must keep. Native builds, which the tests and the fuzzers are, do so after each
// rewrite. The WebAssembly module never does.
#pragma once

#include "ir/graph.h"

namespace pdopt {

#ifdef __EMSCRIPTEN__
inline constexpr bool kValidatesRewrites = false;
#else
inline constexpr bool kValidatesRewrites = true;
#endif

enum class TypeCheck : uint8_t {
  kWhole,
  // While a target changes element types op by op, an op may no longer suit its inputs.
  kShapesOnly,
};

// Use lists, the order of ops, types, and that a block sees nothing outside itself. Gives the first breach.
Status validate(const Graph& graph, TypeCheck types = TypeCheck::kWhole);

// Stops the program if the graph is not valid, and says who broke it.
void require_valid(const Graph& graph, TypeCheck types, std::string_view culprit);

}  // namespace pdopt
