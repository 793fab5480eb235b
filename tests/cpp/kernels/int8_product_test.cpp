#include "kernels/int8_product.h"

#include "kernels/numbers.h"

namespace pdopt::kernels::testing {
namespace {

// Each row, once scaled, lies exactly on 128 levels, so the product has nothing to round.
void check_int8_product(Index rows, Index depth, Index columns) {
  std::minstd_rand random(rows + depth + columns);
  std::vector<int8_t> codes(depth * columns);
  for (int8_t& code : codes) code = static_cast<int8_t>(static_cast<int>(random() % 255) - 127);
  Numbers row_scales(depth);
  for (float& scale : row_scales) scale = static_cast<float>(1 << random() % 3);
  const Numbers column_scales = random_numbers(columns, 1e-3F);
  const Numbers bias = random_numbers(columns + kPanel);
  Numbers left(rows * depth);
  for (Index i = 0; i < rows * depth; ++i) {
    const auto level = static_cast<float>(i % depth == 0 ? 127 : i % depth == depth - 1 ? 0 : random() % 128);
    const Index row = i / depth;
    left[i] = (level / 64 - static_cast<float>(row % 3)) / row_scales[i % depth];
  }
  std::vector<double> wanted;
  for (Index i = 0; i < rows * columns; ++i) {
    double sum = 0;
    for (Index k = 0; k < depth; ++k)
      sum += left[i / columns * depth + k] * row_scales[k] * codes[k * columns + i % columns];
    wanted.push_back(std::max(sum * column_scales[i % columns] + bias[i % columns], -1.0));
  }

  Numbers values(int8_packed_size(depth, columns));
  pack_int8({codes.data(), columns, 1, depth, columns, 1, 0, row_scales.data(), column_scales.data()}, values.data());
  const Packed packed{values.data(), depth, columns, true};
  const Workload work = product_workload(rows, packed);
  Numbers scratch(work.scratch);
  GappedRows out(rows, columns, 1);
  multiply({left.data(), depth}, rows, packed, {bias.data(), {.low = -1}}, out.rows(), work.all(), scratch.data());
  EXPECT_TRUE(out.holds(wanted, 1e-5)) << rows << " by " << depth << " by " << columns;
}

}  // namespace

TEST(Int8Product, IsRightBelowAtAndAboveEachTile) {
  for (const Index rows : {1, 3, 4, 5, 9}) {
    for (const Index depth : {4, 5, 7, 8, 12, 15, 16, 17, 27, 33}) {
      for (const Index columns : {1, 4, 7, 8, 9, 17}) check_int8_product(rows, depth, columns);
    }
  }
  check_int8_product(250, 6, 3);
  check_int8_product(2, 6, 260);
}

}  // namespace pdopt::kernels::testing
