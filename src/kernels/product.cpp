#include "kernels/product.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/int8_product.h"
#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

// A tile's sums stay in registers, of which x86 has 15 to give. Without a fused multiply-add, products need some too.
constexpr Index kTileRows = kFusesMultiplyAdd ? 6 : 4;
// A single row takes several panels at once, as it would otherwise wait for each of its few sums.
constexpr Index kPanelsOfARow = 4;
// Blocks have a multiple of this many rows, which suits the tile of every build.
constexpr Index kRowGrain = 12;

struct Tiles {
  Input left;
  const float* panel;
  Index depth;
  const float* bias;
  Bounds bounds;
  Output out;
  Index count;    // Of tiles, one below the other.
  Index columns;  // That are stored.
};

template <Index kRows, Index kVectors, bool kIsWhole = true>
PDOPT_LOOP void multiply_tiles(const Tiles& tiles) {
  constexpr Index kVectorsOfAPanel = kPanel / kLanes;
  constexpr Index kPanels = divided_up(kVectors, kVectorsOfAPanel);
  const Index depth = tiles.depth;
  for (Index tile = 0; tile < tiles.count; ++tile) {
    Vector sums[kRows][kVectors];
    const float* rows[kRows];
    const float* panels[kPanels];
    for (Index p = 0; p < kPanels; ++p) panels[p] = tiles.panel + p * kPanel * depth;
    for (Index r = 0; r < kRows; ++r) {
      rows[r] = tiles.left[tile * kRows + r];
      for (Index v = 0; v < kVectors; ++v) sums[r][v] = splat(0);
    }
    // Unrolled, the compiler would mix the steps, and then need more registers than there are.
#pragma nounroll
    for (Index left = depth; left > 0; --left) {
      Vector weights[kVectors];
      for (Index v = 0; v < kVectors; ++v)
        weights[v] = load(panels[v / kVectorsOfAPanel] + v % kVectorsOfAPanel * kLanes);
      for (Index r = 0; r < kRows; ++r) {
        const Vector value = splat(*rows[r]++);
        for (Index v = 0; v < kVectors; ++v) sums[r][v] = multiply_add(value, weights[v], sums[r][v]);
      }
      for (const float*& panel : panels) panel += kPanel;
    }

    const Vector low = splat(tiles.bounds.low);
    const Vector high = splat(tiles.bounds.high);
    const Index in_last = tiles.columns - (kVectors - 1) * kLanes;
    const Output out = tiles.out.from(tile * kRows);
#pragma unroll
    for (Index r = 0; r < kRows; ++r) {
      for (Index v = 0; v < kVectors; ++v) {
        // The bias comes last, as a large one would cost every step of the sum its low digits.
        const Vector result = clamped(sums[r][v] + load(tiles.bias + v * kLanes), low, high);
        kIsWhole || v + 1 < kVectors ? store(out[r] + v * kLanes, result)
                                     : store_some(out[r] + v * kLanes, result, in_last);
      }
    }
  }
}

template <Index kVectors, bool kIsWhole>
constexpr auto kLoopsByRows = []<Index... kRows>(std::integer_sequence<Index, kRows...>) {
  return std::array{multiply_tiles<kRows + 1, kVectors, kIsWhole>...};
}(std::make_integer_sequence<Index, kTileRows>());

void multiply_panel(Tiles tiles, Index rows) {
  const auto& loops = tiles.columns == kPanel  ? kLoopsByRows<2, true>
                      : tiles.columns > kLanes ? kLoopsByRows<2, false>
                                               : kLoopsByRows<1, false>;
  // A tile of one or two rows is slow, so such a rest shares the rows of the last full tile.
  const Index shared = rows > kTileRows && rows % kTileRows > 0 && rows % kTileRows < 3 ? 1 : 0;
  const auto take = [&](Index height, Index count) {
    if (height == 0 || count == 0) return;
    tiles.count = count;
    loops[height - 1](tiles);
    tiles.left = tiles.left.from(height * count);
    tiles.out = tiles.out.from(height * count);
    rows -= height * count;
  };
  take(kTileRows, rows / kTileRows - shared);
  take((rows + 1) / 2, shared);
  take(rows, 1);
}

PDOPT_LOOP void pack_panel(const Unpacked& matrix, const float* first, Index columns, float* packed) {
  const Index step = matrix.column_stride;
  for (Index run = 0; run < matrix.runs; ++run) {
    const float* row = first + run * matrix.run_stride;
    for (Index left = matrix.rows; left > 0; --left, row += matrix.row_stride, packed += kPanel) {
      if (columns < kPanel) {
        for (Index column = 0; column < kPanel; ++column) packed[column] = column < columns ? row[column * step] : 0;
      } else if (step == 1) {
        for (Index column = 0; column < kPanel; column += kLanes) store(packed + column, load(row + column));
      } else {
        for (Index column = 0; column < kPanel; ++column) packed[column] = row[column * step];
      }
    }
  }
}

}  // namespace

void pack(const Unpacked& matrix, float* packed) {
  for (Index column = 0; column < matrix.columns; column += kPanel) {
    pack_panel(matrix, matrix.values + column * matrix.column_stride, std::min(kPanel, matrix.columns - column),
               packed + column * matrix.rows * matrix.runs);
  }
}

void multiply_region(Input left, const Packed& right, const Finish& finish, Output out, const Region& region,
                     float* scratch) {
  if (right.is_int8) return multiply_in_int8(left, right, finish, out, region, scratch);
  const Index end = region.first_column + region.columns;
  for (Index column = region.first_column; column < end;) {
    const bool is_wide = region.rows == 1 && end - column >= kPanelsOfARow * kPanel;
    const Index columns = is_wide ? kPanelsOfARow * kPanel : std::min(kPanel, end - column);
    const Tiles tiles{left,          right.values + column * right.depth, right.depth, finish.bias + column,
                      finish.bounds, out.from(region.first_row, column),  1,           columns};
    is_wide ? multiply_tiles<1, kPanelsOfARow * kPanel / kLanes>(tiles) : multiply_panel(tiles, region.rows);
    column += columns;
  }
}

Index region_scratch(Index rows, const Packed& right) { return right.is_int8 ? int8_scratch(rows, right.depth) : 0; }

Index rows_of_a_block(Index depth, Index columns) {
  // In floats. Weights that fit the second cache are cheap to read again, so the rows can be few enough for the first.
  constexpr Index kFirstCache = 5 << 10;
  constexpr Index kSecondCache = 48 << 10;
  const bool weights_are_near = depth <= kSecondCache / std::max<Index>(columns, 1);
  const Index rows = weights_are_near ? kFirstCache / (depth + columns + 1) : kSecondCache / depth;
  return std::clamp(rows / kRowGrain, Index{weights_are_near ? 2 : 4}, Index{16}) * kRowGrain;
}

Blocks::Blocks(Index rows, Index depth, Index columns) : rows_(rows), columns_(columns) {
  constexpr Index kFewBlocks = 8;
  constexpr Index kColumnsOfAPart = 256;
  // Blocks of equal size, so that the last is not a few rows that read all the weights again.
  const Index count = std::max<Index>(divided_up(rows, rows_of_a_block(depth, columns) * 5 / 4), 1);
  block_rows_ = rounded_up(std::max<Index>(divided_up(rows, count), 1), kRowGrain);
  block_columns_ = count < kFewBlocks || columns > 4 * kColumnsOfAPart ? kColumnsOfAPart : columns;
}

Region Blocks::operator[](Index task) const {
  const Index parts = divided_up(columns_, block_columns_);
  const Index row = task / parts * block_rows_;
  const Index column = task % parts * block_columns_;
  return {row, std::min(block_rows_, rows_ - row), column, std::min(block_columns_, columns_ - column)};
}

Workload product_workload(Index rows, const Packed& right) {
  const Blocks blocks(rows, right.depth, right.columns);
  return {blocks.count(), region_scratch(blocks.most_rows(), right)};
}

void multiply(Input left, Index rows, const Packed& right, const Finish& finish, Output out, Tasks tasks,
              float* scratch) {
  const Blocks blocks(rows, right.depth, right.columns);
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    const Region region = blocks[task];
    multiply_region(left.from(region.first_row), right, finish, out, region, scratch);
    apply_chain(finish.chain, out, out, region);
  }
}

}  // namespace pdopt::kernels
