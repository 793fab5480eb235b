#include "packing/rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/half.h"
#include "packing/int8_codes.h"

namespace pdopt {
namespace {

// Gives the place after it.
uint8_t* put_word(uint8_t* place, uint16_t word) {
  std::memcpy(place, &word, 2);
  return place + 2;
}

}  // namespace

StoredTensor stored_as(Width width, const Tensor& weight, const WeightUse& use) {
  const std::span<const float> values = weight.floats();
  const auto is_within = [&](float limit) {
    return std::ranges::all_of(values, [&](float value) { return std::abs(value) <= limit; });
  };
  if (width == Width::kFloat || values.empty() || !is_within(1e30F)) return {{}, weight.bytes()};

  // Half floats lose precision below 2^-14, so they go without scales only if every channel is well clear of that.
  const ChannelPeaks peaks(weight, use);
  const bool is_scaled = width == Width::kInt8 || !is_within(kLargestHalf) || peaks.faintest_channel() < 0x1p-12;
  const ChannelScales scales = is_scaled ? peaks.scales(width == Width::kInt8 ? 127 : 0x1p15) : ChannelScales();
  const std::vector<double>& of_rows = use.rows_are_outputs ? scales.outputs : scales.inputs;
  const std::vector<double>& of_columns = use.rows_are_outputs ? scales.inputs : scales.outputs;
  const Encoding encoding{width, std::ssize(of_rows), std::ssize(of_columns)};

  StoredTensor stored{encoding, Bytes::zeroed(encoding.bytes_for(weight.size()))};
  uint8_t* next = stored.bytes.mutable_data();
  for (const std::vector<double>* side : {&of_rows, &of_columns}) {
    for (const double scale : *side) next = put_word(next, std::bit_cast<uint32_t>(static_cast<float>(scale)) >> 16);
  }
  if (width == Width::kInt8) {
    write_int8_codes(values, use, scales, next);
  } else {
    for_each_scale(stored, values.size(), [&](size_t i, double scale) {
      const auto code = static_cast<float>(values[i] / scale);
      next = put_word(next, code == 0 ? 0 : half_bits(code));  // Zero has one code, whatever its sign.
    });
  }
  return stored;
}

}  // namespace pdopt
