// Gemm transposes and adds a bias by itself, but takes only matrices.
#include <algorithm>

#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire factor_in(const Mapping& m, SlotName slot) { return m.in(slot, std::max(m.dtype(), DType::kInt32)); }

bool suits_gemm(const Mapping& m, SlotName other_slot) {
  return m.dtype() == DType::kFloat32 && rank(m.shape()) == 2 && rank(m.shape(other_slot)) == 2;
}

Wire matrices_in(const Mapping& m, SlotName slot, bool transposed) {
  Ints order = iota(rank(m.shape(slot)));
  if (transposed && order.size() > 1) std::swap(order.back(), order[order.size() - 2]);
  return transpose(factor_in(m, slot), order);
}

// A vector is made a matrix: ONNX Runtime gets its product with a transposed matrix wrong, without an error.
Wire product_of(const Mapping& m, Wire x, Wire y, SlotName y_slot) {
  const bool x_is_vector = rank(m.shape()) == 1;
  if (x_is_vector == (rank(m.shape(y_slot)) == 1)) return node("MatMul", {x, y});
  const int64_t last = rank(m.result_shape());
  if (x_is_vector) return squeeze(node("MatMul", {unsqueeze(x, {0}), y}), {last - 1});
  return squeeze(node("MatMul", {x, unsqueeze(y, {1})}), {last});
}

Wire map_matmul(Mapping& m) {
  const bool turns_x = m.attrs[attr::trans_x];
  const bool turns_y = m.attrs[attr::trans_y];
  if ((turns_x || turns_y) && suits_gemm(m, "Y")) {
    return node("Gemm", {factor_in(m, "X"), factor_in(m, "Y")}, {{"transA", turns_x}, {"transB", turns_y}});
  }
  return product_of(m, matrices_in(m, "X", turns_x), matrices_in(m, "Y", turns_y), "Y");
}

Wire map_fc(Mapping& m) {
  const Wire x = factor_in(m, "X");
  const Wire weights = factor_in(m, "W");
  const Wire bias = reshape(factor_in(m, "Bias"), Ints{-1});
  return suits_gemm(m, "W") ? node("Gemm", {x, weights, bias}) : product_of(m, x, weights, "W") + bias;
}

}  // namespace

void add_matrix_mappers(MapperTable& table) {
  table[ops::matmul_v2] = map_matmul;
  table[ops::fc] = map_fc;
}

}  // namespace pdopt::onnx
