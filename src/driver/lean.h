// The lean module reads and writes only plain Paddle.js models, so that a page downloads less. The driver is compiled a
// second time for it, and the linker drops whatever is reached only where `kIsLean` is false.
#pragma once

#include "base/diagnostic.h"

namespace pdopt {

#ifdef PDOPT_LEAN
inline constexpr bool kIsLean = true;
#else
inline constexpr bool kIsLean = false;
#endif

// On this answer, js/core/cores.ts asks the full module.
inline Diagnostic needs_full_core() {
  return error("needs-full-core", "the lean core reads and writes only plain Paddle.js models",
               "Load core-simd.wasm or core.wasm in its place.");
}

}  // namespace pdopt
