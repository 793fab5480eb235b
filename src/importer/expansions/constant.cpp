// Ops that make a tensor from numbers and sizes.
#include "importer/expansion.h"

namespace pdopt {
namespace {

Exprs assign_value(Expansion& e) {
  const Tensor values = *listed_values(e, e.take_dtype()).value()->data;
  const Shape shape = e.take("shape", Ints{});
  if (element_count(shape) != values.size()) return {e.fail("its values do not fill its shape")};
  return {e.constant(values.reshaped(shape))};
}

// Paddle leaves the values open, so zeros will do.
Exprs empty(Expansion& e) {
  return {e.scalar(0, e.take_dtype()).expand({e.take_ints("shape", {"ShapeTensorList", "ShapeTensor"})})};
}

Exprs eye(Expansion& e) {
  const Expr rows = e.take_ints("num_rows", {}, {0});
  const Expr columns = e.take_ints("num_columns", {}, {-1});
  return {is_equal(count_up(rows).unsqueeze({1}), count_up(choose(columns < 0, rows, columns))).cast(e.take_dtype())};
}

// Paddle counts each half from its own end, so that both ends are exact.
Exprs linspace(Expansion& e) {
  const DType dtype = e.take_dtype();
  const auto end_in = [&](SlotName slot) {
    return e.in(slot).cast(dtype).reshape({}).cast(is_float(dtype) ? dtype : DType::kFloat64);
  };
  const Expr start = end_in("Start");
  const Expr stop = end_in("Stop");
  const Expr count = e.ints({e.in("Num")});
  const Expr index = count_up(count);
  const Expr step = (stop - start) / greatest(count - 1, 1);
  return {choose(index < greatest(count / 2, 1), start + step * index, stop - step * (count - 1 - index)).cast(dtype)};
}

Exprs one_hot(Expansion& e) {
  const Expr classes = count_up(e.take_ints("depth", {"depth_tensor"}, {0}));
  return {is_equal(e.in().unsqueeze({-1}), classes.cast(e.in().dtype())).cast(e.take_dtype())};
}

Expr noise(Expansion& e, const char* mode) {
  const Expr shape = e.take_ints("shape", {"ShapeTensorList", "ShapeTensor"});
  return e.op(ops::random, {{"Shape", shape.value()}}, {{attr::mode, mode}}).cast(e.take_dtype());
}

Exprs gaussian(Expansion& e) { return {noise(e, "normal") * e.take("std", 1.0) + e.take("mean", 0.0)}; }

Exprs uniform(Expansion& e) {
  const double low = e.take("min", -1.0);
  return {noise(e, "uniform") * (e.take("max", 1.0) - low) + low};
}

// The first input runs along the first axis.
Exprs meshgrid(Expansion& e) {
  Exprs grids = e.list();
  Terms shape;
  for (Expr& grid : grids) shape.emplace_back((grid = grid.flatten()).size(0));
  for (int64_t axis = 0; axis < std::ssize(grids); ++axis) {
    Ints others = iota(std::ssize(grids));
    std::erase(others, axis);
    grids[axis] = grids[axis].unsqueeze(others).expand(shape);
  }
  return grids;
}

// Takes the pixels of an image, as [x, y, 1] from -1 to 1, through Theta.
Exprs affine_grid(Expansion& e) {
  const Expr shape = e.take_ints("output_shape", {"OutputShape"});
  e.require(shape.dim(0) == 4, "only grids of two dimensions are supported");
  const bool corners = e.take("align_corners", true);
  const auto along = [&](int64_t axis, const Floats& unit) {
    const Expr size = shape.slice(0, axis, axis + 1);
    const Expr twice = count_up(size).cast(DType::kFloat32) * 2;
    return ((corners ? twice / greatest(size - 1, 1) : (twice + 1) / size) - 1).unsqueeze({1}) * e.floats(unit);
  };
  const Expr pixels = along(3, {1, 0, 0}) + e.floats({0, 0, 1}) + along(2, {0, 1, 0}).unsqueeze({1});
  const Expr theta = e.in("Theta").unsqueeze({1});
  return {
      e.op(ops::matmul_v2, {{"X", pixels.cast(theta.dtype()).value()}, {"Y", theta.value()}}, {{attr::trans_y, true}})};
}

}  // namespace

std::span<const ExpansionDef> constant_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"affine_grid", affine_grid},
      {"assign_value", assign_value},
      {"empty", empty},
      {"eye", eye},
      {"gaussian_random", gaussian, "seed"},
      {"linspace", linspace},
      {"uniform_random", uniform, "seed diag_step diag_val diag_num?"},
      {"meshgrid", meshgrid},
      {"one_hot_v2", one_hot, "allow_out_of_range"},
      {"unset", [](Expansion& e) -> Exprs { return {e.floats({kUnsetValue})}; }},
      {"size", [](Expansion& e) -> Exprs { return {e.in().count().reshape({})}; }},
  };
  return kAll;
}

}  // namespace pdopt
