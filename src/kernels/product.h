// The matrix product, which also does the work of most convolutions.
#pragma once

#include "kernels/chain.h"

namespace pdopt::kernels {

// The right-hand matrix is packed: it is cut into panels of so many columns, and each panel is stored row after row.
// The last one is padded with zeros.
inline constexpr Index kPanel = 8;

struct Packed {
  const float* values = nullptr;
  Index depth = 0;
  Index columns = 0;
  bool is_int8 = false;  // Packed as kernels/int8_product.h describes.
};

constexpr Index packed_size(Index depth, Index columns) { return depth * rounded_up(columns, kPanel); }

// A matrix with any strides. Its rows may come in several runs, as those of a filter have one run for each tap.
struct Unpacked {
  const float* values;
  Index columns;
  Index column_stride;
  Index rows;  // Of one run.
  Index row_stride;
  Index runs = 1;
  Index run_stride = 0;
};

void pack(const Unpacked& matrix, float* packed);

// Writes the region of `out`, whose first column is that of a panel, from the rows of `left`, which start at the
// region's first. It adds the bias and applies the bounds, but leaves the chain to the caller.
void multiply_region(Input left, const Packed& right, const Finish& finish, Output out, const Region& region,
                     float* scratch = nullptr);
// What that needs for so many rows. Floats need none.
Index region_scratch(Index rows, const Packed& right);

// How many rows to take at once, so that what they need stays in the caches.
Index rows_of_a_block(Index depth, Index columns);

// A result in blocks, one for each task. One with few rows is also cut between its columns.
class Blocks {
 public:
  Blocks(Index rows, Index depth, Index columns);

  Index count() const { return divided_up(rows_, block_rows_) * divided_up(columns_, block_columns_); }
  Index most_rows() const { return block_rows_; }
  Region operator[](Index task) const;

 private:
  Index rows_;
  Index columns_;
  Index block_rows_;
  Index block_columns_;
};

Workload product_workload(Index rows, const Packed& right);
// out = finish(left * right)
void multiply(Input left, Index rows, const Packed& right, const Finish& finish, Output out, Tasks tasks,
              float* scratch = nullptr);

}  // namespace pdopt::kernels
