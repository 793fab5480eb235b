// Matrix products. The importer spells `mul` and `matmul` with these two.
#include <algorithm>

#include "ops/copying.h"
#include "ops/effort.h"
#include "ops/family.h"
#include "ops/layers.h"

namespace pdopt {
namespace {

// An operand as a batch of matrices, after its transposition. A vector is one row of X or one column of Y.
struct Matrices {
  Matrices(const Shape& shape, bool transpose, bool is_left)
      : batch(shape.begin(), shape.end() - std::min<int64_t>(rank(shape), 2)),
        transposed(transpose && rank(shape) > 1) {
    if (rank(shape) == 1) {
      (is_left ? columns : rows) = shape[0];
      return;
    }
    rows = shape[shape.size() - (transposed ? 1 : 2)];
    columns = shape[shape.size() - (transposed ? 2 : 1)];
  }

  Shape batch;
  bool transposed;
  int64_t rows = 1;
  int64_t columns = 1;
};

Diagnostic cannot_multiply(const Shape& x, const Shape& y) {
  return invalid(cat("cannot multiply ", shape_text(x), " by ", shape_text(y)));
}

Result<Types> matmul_rule(const Call& call) {
  const Shape& x = call.shape("X");
  const Shape& y = call.shape("Y");
  if (x.empty() || y.empty()) return cannot_multiply(x, y);
  const Matrices left(x, call.attrs[attr::trans_x], true);
  const Matrices right(y, call.attrs[attr::trans_y], false);
  std::optional<Shape> shape = broadcast_shapes(left.batch, right.batch);
  if (!shape || !may_equal(left.columns, right.rows)) return cannot_multiply(x, y);
  if (rank(x) > 1) shape->push_back(left.rows);
  if (rank(y) > 1) shape->push_back(right.columns);
  return Types{{call.type().dtype, *shape}};
}

Status matmul(const Call& call, std::span<Tensor> results) {
  const Matrices left(call.shape("X"), call.attrs[attr::trans_x], true);
  const Matrices right(call.shape("Y"), call.attrs[attr::trans_y], false);
  const Shape batch = broadcast_shapes(left.batch, right.batch).value_or(Shape{});
  const auto which_matrix = [&](const Shape& own) {
    return broadcast_to(Tensor::of_ints(iota(element_count(own))).reshaped(own), batch).to_ints();
  };
  const Ints from_x = which_matrix(left.batch);
  const Ints from_y = which_matrix(right.batch);
  Ints order = iota(rank(call.shape()));
  if (left.transposed) std::swap(order.back(), order[order.size() - 2]);
  const Tensor x = transposed(call.tensor(), order);
  const Tensor zeros = padded_bias(nullptr, right.columns);
  std::optional<PackedMatrix> y;
  float* out = results[0].mutable_floats().data();
  for (size_t i = 0; i < from_x.size(); ++i, out += left.rows * right.columns) {
    if (i == 0 || from_y[i] != from_y[i - 1]) {
      y.emplace(call.tensor("Y").floats().data() + from_y[i] * right.rows * right.columns, right.rows, right.columns,
                right.transposed);
    }
    y->multiply(x.floats().data() + from_x[i] * left.rows * left.columns, left.rows, zeros, out);
  }
  return kOk;
}

// X [..., K] times W [K, N], plus Bias [N].
Result<Types> fc_rule(const Call& call) {
  const Shape& x = call.shape("X");
  const Shape& w = call.shape("W");
  if (x.empty() || rank(w) != 2 || !may_equal(x.back(), w[0])) return cannot_multiply(x, w);
  TRY(require_count(call, "Bias", w[1]));
  return Types{{call.type().dtype, with_dim(x, rank(x) - 1, w[1])}};
}

Status fc(const Call& call, std::span<Tensor> results) {
  const Shape& w = call.shape("W");
  PackedMatrix(call.tensor("W").floats().data(), w[0], w[1])
      .multiply(call.tensor().floats().data(), results[0].size() / w[1], padded_bias(&call.tensor("Bias"), w[1]),
                results[0].mutable_floats().data());
  return kOk;
}

double product_effort(const Op& op) { return count_from(op.result()) * products_per_value(op); }

}  // namespace

void add_matrix_ops(OpTable& table) {
  constexpr Trait kTraits = Trait::kInFloat32 | Trait::kLayer;
  table.define(ops::matmul_v2, kTraits, "X Y", {{attr::trans_x, false}, {attr::trans_y, false}}, matmul_rule, matmul)
      .ignoring(
          "Scale_x Scale_y Scale_out force_fp32_output fused_reshape_X? fused_reshape_Y? "
          "fused_reshape_Out? fused_transpose_X? fused_transpose_Y? fused_transpose_Out?")
      .costing(product_effort);
  table.define(ops::fc, kTraits | Trait::kFreeOfSizes, "X W Bias", {}, fc_rule, fc)
      .ignoring("Scale_in Scale_out Scale_weights scale_x scale_y scale_out force_fp32_output padding_weights?")
      .costing(product_effort);
}

}  // namespace pdopt
