// Ops that read or write at positions which turn out to be fixed, and the rarer sums along an axis. The first become
// gathers, and the second products with a matrix.
#include <algorithm>

#include "ops/geometry.h"
#include "ops/inference.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/textures.h"
#include "passes/passes.h"

namespace pdopt::paddlejs {
namespace {

// A copy of the op is run on the positions of its inputs' values, and so tells where each of its own comes from.
Value* as_gather(Rewriter& rewriter, const Op& op) {
  constexpr int64_t kMostPositions = 1 << 16;
  if (!op.input("Index")->data || element_count(op.result()->shape()) > kMostPositions ||
      !rewriter.may_change_weights())
    return nullptr;
  Tensors tensors;
  Values sources;
  int64_t total = 0;
  for (const auto& [slot, value, use] : op.inputs) {
    if (slot == "Index") {
      tensors.push_back(*value->data);
      continue;
    }
    Ints positions = iota(element_count(value->shape()));
    for (int64_t& position : positions) position += total;
    total += std::ssize(positions);
    tensors.push_back(Tensor::of_ints(positions).reshaped(value->shape()));
  }
  std::vector<const Tensor*> inputs;
  for (const Tensor& tensor : tensors) inputs.push_back(&tensor);
  const Result<Tensors> origins = run_op(op, inputs);
  if (!origins) return nullptr;
  // Values that stay together are moved as rows.
  Ints rows = origins->front().to_ints();
  const int64_t width = op.type == ops::take_along_axis
                            ? 1
                            : element_count(op.input()->shape(), op.input("Index")->shape().back(), op.input()->rank());
  for (size_t row = 0; row < rows.size() / width; ++row) rows[row] = rows[row * width] / width;
  rows.resize(rows.size() / width);
  for (const auto& [slot, value, use] : op.inputs) {
    if (slot != "Index") sources.push_back(view(rewriter, value, {element_count(value->shape()) / width, width}));
  }
  return picked(rewriter, rewriter.concat(sources, 0), 0, rows);
}

Value* running_sum(Rewriter& rewriter, const Op& op) {
  const int64_t axis = from_front(op.attrs[attr::axis], op.input()->rank());
  const int64_t size = op.input()->shape()[axis];
  if (size > kTextureSide || !rewriter.may_change_weights()) return nullptr;
  Tensor matrix({DType::kFloat32, {size, size}});
  for (int64_t from = 0; from < size; ++from) {
    for (int64_t to = 0; to < size; ++to) {
      const bool counts = from == to ? !op.attrs[attr::exclusive] : (from > to) == op.attrs[attr::reverse];
      matrix.set(from * size + to, counts ? 1 : 0);
    }
  }
  return mixed(rewriter, op.input(), axis, matrix);
}

Value* resampled(Rewriter& rewriter, const Op& op) {
  const Shape& from = op.input()->shape();
  const Shape& to = op.result()->shape();
  if (from == to) return op.input();
  if (std::max(std::ranges::max(from), std::ranges::max(to)) > kTextureSide || !rewriter.may_change_weights())
    return nullptr;
  Value* x = op.input();
  for (int64_t axis = 2; axis < rank(from); ++axis) {
    Tensor matrix({DType::kFloat32, {from[axis], to[axis]}});
    int64_t column = 0;
    for (const ResizeTap& tap : resize_taps(op.type, op.attrs, axis - 2, from[axis], to[axis])) {
      for (const auto& [row, share] : blend_of(resizing_of(op.type, op.attrs), tap, from[axis]))
        matrix.mutable_floats()[row * to[axis] + column] += share;
      ++column;
    }
    x = mixed(rewriter, x, axis, matrix);
  }
  return x;
}

}  // namespace

bool lower_positions(Rewriter& rewriter, Op& op) {
  const bool moves =
      op.is(ops::gather_nd, ops::take_along_axis) || (op.type == ops::scatter_nd && !op.attrs[attr::adds]);
  if (!moves && !op.is(ops::cumsum, ops::resample)) return false;
  if (fold_constants_at_any_size(rewriter, op)) return true;
  Value* result = moves                    ? as_gather(rewriter, op)
                  : op.type == ops::cumsum ? running_sum(rewriter, op)
                                           : resampled(rewriter, op);
  return result && rewriter.replace(op, view(rewriter, result, op.result()->shape()));
}

}  // namespace pdopt::paddlejs
