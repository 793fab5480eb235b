// A lane of 32 bits holds four codes that follow each other along the depth. So a panel is stored as one of floats is,
// with a quarter of the rows. The scales of the columns, their sums of codes and the scales of the rows come after.
#include "kernels/int8_product.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

using Whole = int32_t __attribute__((vector_size(16)));

constexpr Index kInt8Rows = 4;
constexpr Index kCodesOfALane = 4;
constexpr Index kCodesOfAVector = 16;
constexpr float kTopLevel = 127;

// Adds to each lane the four products of its bytes. The levels are from 0 to 127, and `ones` holds 16-bit ones.
template <bool kInOneStep>
PDOPT_INLINE Whole add_dot(Whole codes, Whole levels, [[maybe_unused]] Whole ones, Whole sums) {
#if defined(__wasm_relaxed_simd__)
  if constexpr (kInOneStep) return wasm_i32x4_relaxed_dot_i8x16_i7x16_add(codes, levels, sums);
  return sums + wasm_i32x4_dot_i16x8(wasm_i16x8_relaxed_dot_i8x16_i7x16(codes, levels), ones);
#elif defined(__wasm_simd128__)
  const auto odd = [](Whole bytes) { return wasm_i16x8_shr(bytes, 8); };
  const auto even = [&](Whole bytes) { return odd(wasm_i16x8_shl(bytes, 8)); };
  return sums + wasm_i32x4_dot_i16x8(even(codes), even(levels)) + wasm_i32x4_dot_i16x8(odd(codes), odd(levels));
#else
  for (Index lane = 0; lane < kLanes; ++lane) {
    for (int shift = 0; shift < 32; shift += 8)
      sums[lane] += static_cast<int8_t>(codes[lane] >> shift) * static_cast<int8_t>(levels[lane] >> shift);
  }
  return sums;
#endif
}

// Whether the processor has one instruction for that. An older x86 takes it in steps, which V8 spells worse than we do.
// It gives itself away by clipping the products of levels that are out of range.
bool dots_in_one_step() {
#ifdef __wasm_relaxed_simd__
  const auto all = [](uint32_t bytes) { return std::bit_cast<Whole>(constant(std::bit_cast<float>(bytes))); };
  return add_dot<true>(all(0x7F7F7F7F), all(0xF0F0F0F0), {}, {})[0] != 2 * INT16_MAX;
#else
  return false;
#endif
}

// The lowest byte of each lane, where nothing else is set.
PDOPT_INLINE Vector as_bytes(const std::array<Whole, kCodesOfALane>& levels) {
#ifdef __wasm_simd128__
  return wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(levels[0], levels[1]),
                                 wasm_i16x8_narrow_i32x4(levels[2], levels[3]));
#else
  Whole bytes{};
  for (Index i = 0; i < kCodesOfAVector; ++i) bytes[i / kLanes] |= levels[i / kLanes][i % kLanes] << (i % kLanes * 8);
  return std::bit_cast<Vector>(bytes);
#endif
}

Index lanes_of(Index depth) { return divided_up(depth, kCodesOfALane); }

template <typename T>
struct Int8Layout {
  Int8Layout(T* packed, Index depth, Index columns)
      : panels(packed),
        column_scales(panels + packed_size(lanes_of(depth), columns)),
        code_sums(column_scales + rounded_up(columns, kPanel)),
        row_scales(code_sums + rounded_up(columns, kPanel)) {}

  T* panels;
  T* column_scales;
  T* code_sums;
  T* row_scales;
};

// A rounded row has its least value and its step, and then its levels.
constexpr Index kRowHeader = 4;
Index rounded_row_size(Index depth) { return kRowHeader + rounded_up(depth, kCodesOfAVector) / kCodesOfALane; }

template <bool kIsWhole>
PDOPT_LOOP void round_rows(Input left, Index rows, Index depth, const float* scales, Output rounded) {
  // Adding this leaves the nearest whole number in the lowest bits.
  const Vector rounder = constant(0x1p23F);
  const auto level_bits = std::bit_cast<Whole>(constant(std::bit_cast<float>(127)));
  const Vector top = constant(kTopLevel);
  const Vector least_step = constant(1e-30F);
  for (Index row = 0; row < rows; ++row) {
    const float* x = left[row];
    // Lanes past the end repeat a value of the row.
    const auto scaled = [&](Index at) __attribute__((always_inline)) {
      if (at > depth - kLanes) at = kIsWhole || at >= depth ? depth - kLanes : at;
      return kIsWhole ? load(x + at) * load(scales + at)
                      : load_some(x + at, depth - at) * load_some(scales + at, depth - at);
    };
    Vector low = scaled(0);
    Vector high = low;
    const auto widen = [&](Vector a, Vector b) __attribute__((always_inline)) {
      low = smaller(low, smaller(a, b));
      high = larger(high, larger(a, b));
    };
    Index at = 0;
    for (; at + 2 * kLanes <= depth; at += 2 * kLanes)
      widen(load(x + at) * load(scales + at), load(x + at + kLanes) * load(scales + at + kLanes));
    if (at < depth) widen(scaled(at), scaled(at + kLanes));
    low = smaller(low, __builtin_shufflevector(low, low, 2, 3, 0, 1));
    low = smaller(low, __builtin_shufflevector(low, low, 1, 0, 3, 2));
    high = larger(high, __builtin_shufflevector(high, high, 2, 3, 0, 1));
    high = larger(high, __builtin_shufflevector(high, high, 1, 0, 3, 2));
    const Vector range = larger(high - low, least_step);
    const Vector per_unit = top / range;
    float* levels = rounded[row];
    levels[0] = low[0];
    levels[1] = range[0] * (1 / kTopLevel);
    const auto add_levels = [&](auto value_at) __attribute__((always_inline)) {
      std::array<Whole, kCodesOfALane> four;
      for (Index i = 0; i < kCodesOfALane; ++i)
        four[i] = std::bit_cast<Whole>(multiply_add(value_at(at + i * kLanes) - low, per_unit, rounder)) & level_bits;
      store(levels + kRowHeader + at / kCodesOfALane, as_bytes(four));
    };
    for (at = 0; at + kCodesOfAVector <= depth; at += kCodesOfAVector)
      add_levels([&](Index first) __attribute__((always_inline)) { return load(x + first) * load(scales + first); });
    if (at < depth) add_levels(scaled);
  }
}

struct Int8Tiles {
  Input rounded;
  const float* panel;
  Index lanes;
  const float* scales;
  const float* code_sums;
  const float* bias;
  Bounds bounds;
  Output out;
  Index count;
  Index columns;
};

template <Index kRows, bool kIsWhole, bool kInOneStep>
PDOPT_LOOP void multiply_int8_tiles(const Int8Tiles& tiles) {
  constexpr Index kVectors = kPanel / kLanes;
  const Index lanes = tiles.lanes;
  const auto ones = std::bit_cast<Whole>(constant(std::bit_cast<float>(0x00010001)));
  for (Index tile = 0; tile < tiles.count; ++tile) {
    Whole sums[kRows][kVectors] = {};
    const float* rows[kRows];
    for (Index r = 0; r < kRows; ++r) rows[r] = tiles.rounded[tile * kRows + r] + kRowHeader;
    const float* panel = tiles.panel;
#pragma nounroll
    for (Index left = lanes; left > 0; --left, panel += kPanel) {
      Whole codes[kVectors];
      for (Index v = 0; v < kVectors; ++v) codes[v] = std::bit_cast<Whole>(load(panel + v * kLanes));
      for (Index r = 0; r < kRows; ++r) {
        int32_t four;
        __builtin_memcpy(&four, rows[r]++, sizeof(four));
        for (Index v = 0; v < kVectors; ++v)
          sums[r][v] = add_dot<kInOneStep>(codes[v], Whole{four, four, four, four}, ones, sums[r][v]);
      }
    }

    const Vector low = splat(tiles.bounds.low);
    const Vector high = splat(tiles.bounds.high);
    const Input headers = tiles.rounded.from(tile * kRows);
    const Output out = tiles.out.from(tile * kRows);
    const Index columns = tiles.columns;
#pragma unroll
    for (Index v = 0; v < kVectors; ++v) {
      const Vector code_sums = load(tiles.code_sums + v * kLanes);
      const Vector scales = load(tiles.scales + v * kLanes);
      const Vector bias = load(tiles.bias + v * kLanes);
#pragma unroll
      for (Index r = 0; r < kRows; ++r) {
        const Vector in_codes = multiply_add(__builtin_convertvector(sums[r][v], Vector), splat(headers[r][1]),
                                             splat(headers[r][0]) * code_sums);
        const Vector result = clamped(multiply_add(in_codes, scales, bias), low, high);
        if (kIsWhole) store(out[r] + v * kLanes, result);
        if (!kIsWhole && columns > v * kLanes) store_some(out[r] + v * kLanes, result, columns - v * kLanes);
      }
    }
  }
}

// Whole tiles have a loop of their own. What is left goes a row at a time.
template <bool kInOneStep>
void multiply_int8_panel(Int8Tiles tiles, Index rows) {
  tiles.count = rows / kInt8Rows;
  (tiles.columns == kPanel ? multiply_int8_tiles<kInt8Rows, true, kInOneStep>
                           : multiply_int8_tiles<kInt8Rows, false, kInOneStep>)(tiles);
  tiles.rounded = tiles.rounded.from(tiles.count * kInt8Rows);
  tiles.out = tiles.out.from(tiles.count * kInt8Rows);
  tiles.count = rows % kInt8Rows;
  if (tiles.count > 0) multiply_int8_tiles<1, false, kInOneStep>(tiles);
}

PDOPT_LOOP float pack_int8_column(const Codes& codes, Index column, int8_t* lanes) {
  int32_t sum = 0;
  size_t at = 0;
  for (Index run = 0; run < codes.runs; ++run) {
    const int8_t* code = codes.values + column * codes.column_stride + run * codes.run_stride;
    for (Index left = codes.rows; left > 0; --left, ++at, code += codes.row_stride)
      sum += lanes[at / kCodesOfALane * kCodesOfALane * kPanel + at % kCodesOfALane] = *code;
  }
  return static_cast<float>(sum);
}

}  // namespace

bool has_fast_int8() { return kFusesMultiplyAdd; }

Index int8_packed_size(Index depth, Index columns) { return packed_size(lanes_of(depth) + 2, columns) + depth; }

Index int8_scratch(Index rows, Index depth) { return rows * rounded_row_size(depth); }

void pack_int8(const Codes& codes, float* packed) {
  const Index depth = codes.rows * codes.runs;
  const Int8Layout layout(packed, depth, codes.columns);
  __builtin_memset(packed, 0, int8_packed_size(depth, codes.columns) * sizeof(float));
  for (Index column = 0; column < codes.columns; ++column) {
    float* first_lane = packed + column / kPanel * kPanel * lanes_of(depth) + column % kPanel;
    layout.code_sums[column] = pack_int8_column(codes, column, reinterpret_cast<int8_t*>(first_lane));
    layout.column_scales[column] = codes.column_scales[column];
  }
  for (Index run = 0; run < codes.runs; ++run)
    copy_run(codes.row_scales, codes.rows, layout.row_scales + run * codes.rows);
}

void multiply_in_int8(Input left, const Packed& right, const Finish& finish, Output out, const Region& region,
                      float* scratch) {
  const Int8Layout layout(right.values, right.depth, right.columns);
  const Output rounded{scratch, rounded_row_size(right.depth)};
  (right.depth % kLanes == 0 ? round_rows<true> : round_rows<false>)(left, region.rows, right.depth, layout.row_scales,
                                                                     rounded);
  // NOLINTNEXTLINE(misc-redundant-expression): the two differ in the build with relaxed SIMD.
  const auto multiply_panel = dots_in_one_step() ? multiply_int8_panel<kFusesMultiplyAdd> : multiply_int8_panel<false>;
  const Index lanes = lanes_of(right.depth);
  const Index end = region.first_column + region.columns;
  for (Index column = region.first_column; column < end; column += kPanel) {
    multiply_panel(
        {rounded, layout.panels + column * lanes, lanes, layout.column_scales + column, layout.code_sums + column,
         finish.bias + column, finish.bounds, out.from(region.first_row, column), 0, std::min(kPanel, end - column)},
        region.rows);
  }
}

}  // namespace pdopt::kernels
