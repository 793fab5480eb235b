#include "base/checksum.h"

#include <array>
#include <boost/crc.hpp>
#include <cstdio>

namespace pdopt {
namespace {

// Byte by byte, each step waits for the last, and the checksum takes longer than all the rest of a conversion. A CRC is
// linear, so the share of each byte of a block can be looked up by itself.
constexpr size_t kBlock = 16;

// [n][byte] is the remainder of that byte with n zeros after it.
using Shares = std::array<std::array<uint32_t, 256>, kBlock>;

Shares work_out_shares() {
  Shares shares{};
  for (size_t byte = 0; byte < 256; ++byte) {
    boost::crc_optimal<32, boost::crc_32_type::truncated_polynominal, 0, 0, true, true> remainder;
    for (size_t zeros = 0; zeros < kBlock; ++zeros) {
      remainder.process_byte(zeros == 0 ? byte : 0);
      shares[zeros][byte] = remainder.checksum();
    }
  }
  return shares;
}

uint32_t continued(uint32_t crc, const uint8_t* bytes, size_t size) {
  static const Shares kShares = work_out_shares();
  for (; size >= kBlock; size -= kBlock, bytes += kBlock) {
    uint32_t next = 0;
    for (size_t i = kBlock; i-- > 0;) next ^= kShares[kBlock - 1 - i][(bytes[i] ^ (i < 4 ? crc >> 8 * i : 0)) & 255];
    crc = next;
  }
  for (; size > 0; --size) crc = kShares[0][(crc ^ *bytes++) & 255] ^ crc >> 8;
  return crc;
}

}  // namespace

std::string checksum_of(std::span<const Bytes> pieces) {
  uint32_t crc = UINT32_MAX;
  for (const Bytes& piece : pieces) crc = continued(crc, piece.data(), piece.size());
  std::array<char, 9> digits{};
  std::snprintf(digits.data(), digits.size(), "%08x", static_cast<unsigned>(~crc));
  return digits.data();
}

}  // namespace pdopt
