#include "paddlejs/pack/stored_tensor.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "paddlejs/pack/int8_codes.h"

namespace pdopt::paddlejs {
namespace {

constexpr float kLargestHalf = 65504;

// Rounds to nearest. `value` is at most kLargestHalf.
uint16_t half_bits(float value) {
  const float size = std::abs(value);
  const int exponent = std::max(static_cast<int>(std::bit_cast<uint32_t>(size) >> 23) - 127, -14);
  // A fraction that rounds up to 2048 carries into the exponent, as it should.
  const auto fraction = static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
  return (value < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + fraction);
}

float half_value(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  const float size = std::ldexp(static_cast<float>(exponent ? 1024 + fraction : fraction), std::max(exponent, 1) - 25);
  return bits >> 15 ? -size : size;
}

uint16_t word_at(const uint8_t* bytes, size_t index) { return bytes[2 * index] | (bytes[2 * index + 1] << 8); }

// Gives the place after it.
uint8_t* put_word(uint8_t* place, uint16_t word) {
  std::memcpy(place, &word, 2);
  return place + 2;
}

// Calls visit(index, scale) for each of `count` values.
template <typename Visit>
void for_each_scale(const StoredTensor& stored, size_t count, Visit visit) {
  const auto scale_at = [&](size_t i) { return std::bit_cast<float>(uint32_t{word_at(stored.bytes.data(), i)} << 16); };
  const auto rows = static_cast<size_t>(stored.encoding.rows);
  const auto columns = static_cast<size_t>(stored.encoding.columns);
  const size_t run = rows == 0 ? count : count / rows / columns;
  for (size_t i = 0; i < count;) {
    const double scale = rows == 0 ? 1 : double{scale_at(i / run / columns)} * scale_at(rows + i / run % columns);
    for (const size_t end = i + run; i < end; ++i) visit(i, scale);
  }
}

}  // namespace

std::string_view width_name(Width width) {
  return width == Width::kInt8 ? "int8" : width == Width::kHalf ? "f16" : "f32";
}

std::optional<Width> width_named(std::string_view name) {
  for (const Width width : {Width::kInt8, Width::kHalf, Width::kFloat}) {
    if (width_name(width) == name) return width;
  }
  return std::nullopt;
}

int64_t Encoding::bytes_for(int64_t count) const {
  return (2 * (rows + columns) + count * (static_cast<int64_t>(width) / 8) + 3) / 4 * 4;
}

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
      next = put_word(next, half_bits(static_cast<float>(values[i] / scale)));
    });
  }
  return stored;
}

Tensor expanded(const StoredTensor& stored, const Shape& shape) {
  const Encoding& encoding = stored.encoding;
  if (encoding.width == Width::kFloat) return {{DType::kFloat32, shape}, stored.bytes};
  Tensor weight({DType::kFloat32, shape});
  const std::span<float> values = weight.mutable_floats();
  const uint8_t* codes = stored.bytes.data() + 2 * (encoding.rows + encoding.columns);
  for_each_scale(stored, values.size(), [&](size_t i, double scale) {
    const double code = encoding.width == Width::kHalf ? half_value(word_at(codes, i)) : static_cast<int8_t>(codes[i]);
    values[i] = static_cast<float>(code * scale);
  });
  return weight;
}

}  // namespace pdopt::paddlejs
