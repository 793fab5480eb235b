#include "kernels/product.h"

#include "kernels/numbers.h"

namespace pdopt::kernels::testing {
namespace {

// With a bias, bounds and a residual, and with the tasks done last to first.
void check_product(Index rows, Index depth, Index columns, bool is_transposed) {
  const Numbers left = random_numbers(rows * depth);
  const Numbers right = random_numbers(depth * columns);
  const Numbers bias = random_numbers(columns + kPanel);
  const Numbers residual = random_numbers(rows * columns);
  const Unpacked matrix{right.data(), columns, is_transposed ? depth : 1, depth, is_transposed ? 1 : columns};
  std::vector<double> wanted;
  for (Index i = 0; i < rows * columns; ++i) {
    double sum = bias[i % columns];
    for (Index k = 0; k < depth; ++k)
      sum += left[i / columns * depth + k] * right[k * matrix.row_stride + i % columns * matrix.column_stride];
    wanted.push_back(std::clamp(sum, -1.0, 2.0) + residual[i]);
  }

  Numbers values(packed_size(depth, columns));
  pack(matrix, values.data());
  const Packed packed{values.data(), depth, columns};
  const Link addition{.formula = Formula::kAdd, .operand = {residual.data(), columns}};
  GappedRows out(rows, columns, 3);
  for (Index task = product_workload(rows, packed).tasks; task-- > 0;)
    multiply({left.data(), depth}, rows, packed, {bias.data(), {-1, 2}, {&addition, 1}}, out.rows(), {task, task + 1});
  EXPECT_TRUE(out.holds(wanted, 1e-5)) << rows << " by " << depth << " by " << columns;
}

}  // namespace

TEST(Product, IsRightBelowAtAndAboveEachTile) {
  for (Index rows = 1; rows <= 15; ++rows) {
    for (const Index columns : {1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 31, 32, 33, 41}) {
      for (const Index depth : {1, 2, 5}) check_product(rows, depth, columns, (rows + columns) % 2 == 0);
    }
  }
}

TEST(Product, IsRightAcrossBlocks) {
  for (const Index rows : {239, 240, 241, 500}) check_product(rows, 3, 9, false);
  for (const Index columns : {255, 256, 257, 1030}) check_product(7, 3, columns, true);
  check_product(70, 300, 170, false);
}

}  // namespace pdopt::kernels::testing
