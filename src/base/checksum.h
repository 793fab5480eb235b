#pragma once

#include <span>
#include <string>

#include "base/bytes.h"

namespace pdopt {

// The CRC-32 of the pieces one after another, as zip files have it, in 8 lower-case hex digits.
std::string checksum_of(std::span<const Bytes> pieces);
inline std::string checksum_of(const Bytes& bytes) { return checksum_of({&bytes, 1}); }

}  // namespace pdopt
