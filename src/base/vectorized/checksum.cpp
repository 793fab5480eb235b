#include "base/checksum.h"

#include <array>
#include <boost/crc.hpp>
#include <cstdio>

namespace pdopt {

std::string checksum_of(std::span<const Bytes> pieces) {
  boost::crc_32_type crc;
  for (const Bytes& piece : pieces) crc.process_bytes(piece.data(), piece.size());
  std::array<char, 9> digits{};
  std::snprintf(digits.data(), digits.size(), "%08x", static_cast<unsigned>(crc.checksum()));
  return digits.data();
}

}  // namespace pdopt
