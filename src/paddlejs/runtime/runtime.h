#pragma once

#include <cstdint>

namespace pdopt::paddlejs {

// The last published runtime, or the older one that the official model packages bundle; see old_runtime.h. What is
// written for the old one runs in both.
enum class Runtime : uint8_t { kLast, kOld };

}  // namespace pdopt::paddlejs
