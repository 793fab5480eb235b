#include "ops/vectorized/arithmetic.h"

#include <functional>

#include "ops/copying.h"

namespace pdopt {
namespace {

// Along a run, each operand either moves on with the result or stays at one value.
using RunLoop = void (*)(const float* x, bool x_moves, const float* y, bool y_moves, std::span<float> out);

template <typename Formula>
void combine_run(const float* x, bool x_moves, const float* y, bool y_moves, std::span<float> out) {
  const float first_x = *x;
  const float first_y = *y;
  if (x_moves && y_moves) {
    for (float& value : out) value = Formula()(*x++, *y++);
  } else if (x_moves) {
    for (float& value : out) value = Formula()(*x++, first_y);
  } else {
    for (float& value : out) value = Formula()(first_x, *y++);
  }
}

RunLoop loop_of(OpType type) {
  if (type == ops::elementwise_add) return combine_run<std::plus<>>;
  if (type == ops::elementwise_sub) return combine_run<std::minus<>>;
  if (type == ops::elementwise_mul) return combine_run<std::multiplies<>>;
  return type == ops::elementwise_div ? combine_run<std::divides<>> : nullptr;
}

}  // namespace

bool combine_floats(OpType type, const Tensor& x, const Tensor& y, Tensor& out) {
  const RunLoop loop = loop_of(type);
  if (!loop) return false;
  const Shape& shape = out.shape();
  const Ints x_strides = broadcast_strides(x.shape(), shape);
  const Ints y_strides = broadcast_strides(y.shape(), shape);
  // A run covers the last axes, for as long as the same operands move.
  int64_t run = 1;
  std::pair moves{true, true};
  size_t outer_axes = shape.size();
  for (; outer_axes > 0; run *= shape[--outer_axes]) {
    if (shape[outer_axes - 1] == 1) continue;
    const std::pair along{x_strides[outer_axes - 1] != 0, y_strides[outer_axes - 1] != 0};
    if (run > 1 && along != moves) break;
    moves = along;
  }
  for (int64_t start = 0, total = out.size(); start < total; start += run) {
    int64_t from_x = 0;
    int64_t from_y = 0;
    int64_t rest = start / run;
    for (size_t axis = outer_axes; axis-- > 0; rest /= shape[axis]) {
      from_x += rest % shape[axis] * x_strides[axis];
      from_y += rest % shape[axis] * y_strides[axis];
    }
    loop(&x.floats()[from_x], moves.first, &y.floats()[from_y], moves.second, out.mutable_floats().subspan(start, run));
  }
  return true;
}

}  // namespace pdopt
