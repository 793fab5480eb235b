// The only file that includes Eigen, which is slow to compile.
// Eigen takes 32-bit pointers to mean 8 vector registers, but engines run WebAssembly on processors with 16 or more.
#define EIGEN_ARCH_DEFAULT_NUMBER_OF_REGISTERS 16
#include <Eigen/Core>
#include <algorithm>

#include "ops/vectorized/exponential.h"
#include "ops/vectorized/matrix_product.h"

namespace pdopt {
namespace {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// A transposed operand is copied, so that Eigen's product is instantiated once rather than four times.
Eigen::Map<const Matrix> row_major(MatrixView view, Eigen::Index rows, Eigen::Index columns, Matrix& copy) {
  if (!view.transposed) return {view.values, rows, columns};
  copy = Eigen::Map<const Matrix>(view.values, columns, rows).transpose();
  return {copy.data(), rows, columns};
}

}  // namespace

void exponentiate(std::span<float> values) {
  // In whole blocks: Eigen rounds a leftover value differently, so the answer would depend on the values' address.
  using Block = Eigen::Array<float, 8, 1>;
  for (size_t start = 0; start < values.size(); start += Block::SizeAtCompileTime) {
    float* first = &values[start];
    const auto count = static_cast<Eigen::Index>(values.size() - start);
    if (count >= Block::SizeAtCompileTime) {
      Block::Map(first) = Block(Block(Block::Map(first)).exp());
    } else {
      Block last = Block::Zero();
      std::copy_n(first, count, last.data());
      last = last.exp();
      std::copy_n(last.data(), count, first);
    }
  }
}

void add_matrix_product(MatrixView a, MatrixView b, int64_t rows, int64_t depth, int64_t columns, float* out,
                        int64_t out_stride) {
  const auto index = [](int64_t size) { return static_cast<Eigen::Index>(size); };
  Matrix a_copy;
  Matrix b_copy;
  Eigen::Map<Matrix, 0, Eigen::OuterStride<>> result(out, index(rows), index(columns),
                                                     Eigen::OuterStride<>(index(out_stride)));
  result.noalias() +=
      row_major(a, index(rows), index(depth), a_copy) * row_major(b, index(depth), index(columns), b_copy);
}

}  // namespace pdopt
