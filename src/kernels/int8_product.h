// The matrix product in whole numbers. Each row on the left is rounded to 128 levels between its own least and largest
// value, so nothing has to be calibrated. Seven bits are all that the fast instruction takes on that side.
#pragma once

#include "kernels/product.h"

namespace pdopt::kernels {

// Whether it is the faster here. Only relaxed SIMD has an instruction that multiplies bytes.
bool has_fast_int8();

// A weight is its code times the scales of its row and its column. The rows come in runs, as in Unpacked, and each run
// has the same scales.
struct Codes {
  const int8_t* values;
  Index columns;
  Index column_stride;
  Index rows;
  Index row_stride;
  Index runs;
  Index run_stride;
  const float* row_scales;
  const float* column_scales;
};

// With more, the sums could overflow.
inline constexpr Index kDeepestInt8 = 1 << 17;

// Both count floats.
Index int8_packed_size(Index depth, Index columns);
Index int8_scratch(Index rows, Index depth);

void pack_int8(const Codes& codes, float* packed);
// As multiply_region().
void multiply_in_int8(Input left, const Packed& right, const Finish& finish, Output out, const Region& region,
                      float* scratch);

}  // namespace pdopt::kernels
