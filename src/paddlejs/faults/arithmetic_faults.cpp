// Elementwise ops and matrix products. Where a shader repeats an operand, its addressing is followed
// here step by step and compared with Paddle's, as it is often right by luck.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "paddlejs/faults/site.h"

namespace pdopt::paddlejs {
namespace {

// The index that Paddle reads from a tensor of `shape`, which is repeated along its axes of size 1.
int64_t broadcast_index(const Shape& shape, const Position& position) {
  int64_t index = 0;
  for (size_t axis = 0; axis < 4; ++axis) index = index * shape[axis] + (shape[axis] == 1 ? 0 : position[axis]);
  return index;
}

// The operand's shape as Paddle lines it up with the result, in four dimensions.
Shape lined_up(Shape shape, int64_t other_rank, int64_t axis) {
  if (axis >= 0 && rank(shape) < other_rank) shape.resize(std::max<int64_t>(other_rank - axis, 0), 1);
  shape = with_leading_ones(shape, 4);
  return {shape.end() - 4, shape.end()};
}

int64_t sum_of(const Shape& shape) { return std::accumulate(shape.begin(), shape.end(), int64_t{0}); }

// The rows and columns that the `mul` and `fc` shaders see. `split` counts the padded dimensions.
std::optional<std::pair<int64_t, int64_t>> as_matrix(const Shape& padded, int64_t split) {
  if (padded[0] * padded[1] == 1) split = 3;
  if (split < 1 || split > 3) return std::nullopt;
  return std::pair{element_count(padded, 0, split), element_count(padded, split, 4)};
}

}  // namespace

Fault arithmetic_fault(const Site& site) {
  const Attributes& attrs = site.op.attrs;
  const Shape x = site.recorded("X");
  const Shape y = site.recorded("Y");
  const std::optional<Texture> origin = Texture::of(x);
  const std::optional<Texture> counter = Texture::of(y);
  if (x.empty() || y.empty() || !origin || !counter) return refused("it needs an X and a Y");
  if (attrs.get_or("Scale_x", 1.0) != 1 || attrs.get_or("Scale_y", 1.0) != 1 || attrs.get_or("Scale_out", 1.0) != 1) {
    return wrong("the runtime applies Scale_x, Scale_y and Scale_out, which Paddle ignores");
  }
  const bool clamps = has_quirk(site.op, Quirk::kClampsOperand);
  if (clamps && counter->height % counter->shape[2] != 0)
    return refused("its shader does not compile for the texture of Y");
  const auto axis = attrs.get_or<int64_t>("axis", -1);
  if (x == y && site.meant("X") == site.meant("Y") && (!clamps || counter->shape[0] == 1)) return std::nullopt;

  // Shapes whose sizes add up alike are taken to be equal.
  const bool taken_for_equal = sum_of(x) == sum_of(y);
  const int64_t count = taken_for_equal ? 4 : rank(y);
  const int64_t first = taken_for_equal ? 0 : site.runtime_axis(axis == -1 ? rank(x) - rank(y) : axis);
  if (first < 0 || first + count > 4) return refused("its shader does not compile for these shapes and this axis");
  const Shape meant_x = lined_up(site.meant("X"), rank(site.meant("Y")), axis);
  const Shape meant_y = lined_up(site.meant("Y"), rank(site.meant("X")), axis);
  const bool right = holds_everywhere(site.result(), [&](const Position& position) {
    Position clamped = position;
    for (size_t i = 0; clamps && i < 4; ++i)
      clamped[i] = std::min(position[i], i == 0 ? counter->height / counter->shape[2] : counter->shape[i] - 1);
    Position in_y{};
    std::copy_n(clamped.begin() + first, count, in_y.end() - count);
    return origin->read(position) == broadcast_index(meant_x, position) &&
           counter->read(in_y) == broadcast_index(meant_y, position);
  });
  return right ? std::nullopt : Fault(wrong(cat("the runtime lines ", x, " and ", y, " up along the wrong axes")));
}

Fault matmul_fault(const Site& site) {
  if (site.op.attrs.get_or("alpha", 1.0) != 1) return wrong("the runtime ignores alpha");
  if (rank(site.meant("Y")) == 1 || (rank(site.meant("X")) == 1 && rank(site.meant("Y")) > 2))
    return wrong("the runtime cannot multiply by a vector here");
  const Shape result = site.result();
  for (const SlotName slot : SlotNames{"X", "Y"}) {
    const std::optional<Texture> texture = Texture::of(site.recorded(slot));
    const Shape shape = site.padded(slot);
    const Shape read{result[0], result[1], shape[2], shape[3]};
    const auto reads_right = [&](const Position& position) {
      return texture->read(position) == broadcast_index(shape, position);
    };
    if (!texture || (read != shape && !holds_everywhere(read, reads_right))) {
      return wrong(cat("the runtime does not repeat ", site.recorded(slot), " for each matrix of the batch"));
    }
  }
  return std::nullopt;
}

Fault flattened_product_fault(const Site& site) {
  const bool is_fc = has_quirk(site.op, Quirk::kAddsBias);
  const auto x = as_matrix(site.padded(), site.op.attrs.get_or<int64_t>("x_num_col_dims", 0));
  const auto y =
      as_matrix(site.padded(is_fc ? SlotName("W") : "Y"), site.op.attrs.get_or<int64_t>("y_num_col_dims", 0));
  if (!x || !y || (is_fc && site.recorded("Bias").empty()))
    return refused("its shader does not compile for these inputs");
  if (x->second != y->first || site.result() != Shape{1, 1, x->first, y->second})
    return wrong("the runtime flattens its inputs or its result in another way");
  if (!site.op.attrs.get_or("activation_type", std::string()).empty())
    return wrong("the runtime ignores activation_type");
  const std::optional<Texture> bias = Texture::of(site.recorded("Bias"));
  if (!is_fc || (bias && holds_everywhere(site.result(), [&](const Position& at) { return bias->read(at) == at[3]; })))
    return std::nullopt;
  return wrong("the runtime finds a bias this long only for the first row");
}

}  // namespace pdopt::paddlejs
