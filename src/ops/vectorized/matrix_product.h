#pragma once

#include <cstdint>

namespace pdopt {

// A row-major matrix, or the transpose of one.
struct MatrixView {
  const float* values;
  bool transposed = false;
};

// Adds a (rows by depth) times b (depth by columns) to `out`, whose rows are `out_stride` apart.
void add_matrix_product(MatrixView a, MatrixView b, int64_t rows, int64_t depth, int64_t columns, float* out,
                        int64_t out_stride);

}  // namespace pdopt
