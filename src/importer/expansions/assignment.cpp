// Ops that give X with some of its values replaced.
#include <algorithm>

#include "importer/expansion.h"
#include "ops/geometry.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

Expr scattered(Expr x, Expr index, Expr updates, bool adds) {
  return x.formula().op(ops::scatter_nd,
                        {{"X", x.value()}, {"Index", index.value()}, {"Updates", updates.cast(x.dtype()).value()}},
                        {{attr::adds, adds}});
}

// Each value's own position in the flattened x. Whatever picks from x picks the places to write to from these.
Expr places_in(Expr x) { return count_up(x.count()).reshape({x.sizes()}); }

Expr written_at(Expr x, Expr places, Expr values, bool adds) {
  return scattered(x.flatten(), places.flatten().unsqueeze({1}), values.flatten(), adds).reshape({x.sizes()});
}

// Broadcasts as an assignment does: the value may have leading ones to spare.
Expr filling(Expr value, Expr region) {
  return value.squeeze(iota(std::max<int64_t>(value.rank() - region.rank(), 0))).expand({region.sizes()});
}

Expr assigned_value(Expansion& e, DType dtype) {
  const Ints shape = e.take("shape", Ints{});
  const Expr listed = listed_values(e, dtype);
  if (e.has("ValueTensor")) return e.in("ValueTensor").cast(dtype);
  return listed.reshape(listed.dim(0) == 1 ? Terms() : Terms(shape.begin(), shape.end()));
}

// x with `patch` in place of a box of fixed bounds, by slicing and joining. That needs no positions, so every target
// can.
Expr with_box(Expr x, std::span<const int64_t> axes, const std::vector<SliceRange>& ranges, Expr patch) {
  if (axes.empty()) return patch;
  const int64_t axis = x.axis(axes.front());
  const int64_t start = ranges[axis].start;
  const int64_t end = start + ranges[axis].count;
  Exprs parts{with_box(x.slice(axis, start, end), axes.subspan(1), ranges, patch)};
  if (start > 0) parts.insert(parts.begin(), x.slice(axis, 0, start));
  if (end < x.dim(axis)) parts.push_back(x.slice(axis, end, kToLast));
  return join(parts, axis);
}

// x[starts:ends:steps] = value.
Exprs set_value(Expansion& e) {
  const Expr x = e.in();
  const Ints axes = e.take("axes", Ints{});
  Ints dropped = e.take("decrease_axes", Ints{});
  const Expr starts = e.take_ints("starts", {"StartsTensorList"});
  const Expr steps = e.take_ints("steps", {"StepsTensorList"});
  Expr ends = e.take_ints("ends", {"EndsTensorList"});
  if (e.take("minus_one_ends_backwards", false)) ends = choose((steps < 0) & is_equal(ends, -1), kToFirst, ends);
  const OpSpec pick{ops::slice,
                    {{"X", x.value()},
                     {"StartsTensor", starts.value()},
                     {"EndsTensor", ends.value()},
                     {"StridesTensor", steps.value()}},
                    {{attr::axes, axes}, {attr::decrease_axis, dropped}}};
  const auto region_of = [&](Expr whole) {
    OpSpec spec = pick;
    spec.set_input("X", whole.value());
    return e.add(std::move(spec)).front();
  };
  // The value is lined up with the region as Python sees it: without the axes that were indexed, and with those of
  // None.
  Ints added = e.take("none_axes", Ints{});
  for (int64_t i = 0; i < std::ssize(added); ++i) {
    added[i] = std::clamp<int64_t>(added[i], 0, x.rank()) + i -
               std::ranges::count_if(dropped, [&](int64_t axis) { return axis < added[i]; });
  }
  const Expr region = region_of(x);
  const Expr value = assigned_value(e, x.dtype());
  if (e.has_failed() || element_count(region.value()->shape()) == 0) return {x};
  const Expr patch = filling(value, region.unsqueeze(added)).squeeze(added);
  const auto is_fixed = [&](int64_t axis) { return is_known(x.dim(axis)); };
  const std::optional<Tensor> known_starts = known_values(starts.value());
  const std::optional<Tensor> known_ends = known_values(ends.value());
  const std::optional<Tensor> known_steps = known_values(steps.value());
  if (!known_starts || !known_ends || !known_steps || known_steps->uniform_value() != 1 ||
      !std::ranges::all_of(axes, is_fixed)) {
    return {written_at(x, region_of(places_in(x)), patch, false)};
  }
  const Attributes bounds{{attr::axes, axes},
                          {attr::starts, known_starts->to_ints()},
                          {attr::ends, known_ends->to_ints()},
                          {attr::strides, Ints{}},
                          {attr::decrease_axis, dropped}};
  std::ranges::sort(dropped);
  return {with_box(x, axes, slice_ranges(bounds, x.value()->shape()), patch.unsqueeze(dropped))};
}

// Without `overwrite`, a row that is written to becomes the sum of its updates.
Exprs scatter_rows(Expansion& e) {
  const Expr rows = e.in("Ids").flatten().unsqueeze({1});
  const Expr updates = e.in("Updates").rank() < e.in().rank() ? e.in("Updates").unsqueeze({0})
                                                              : e.in("Updates").slice(0, 0, rows.size(0));
  if (e.take("overwrite", true)) return {scattered(e.in(), rows, updates, false)};
  return {scattered(scattered(e.in(), rows, updates.apply(ops::fill_any_like), false), rows, updates, true)};
}

Exprs put_along_axis(Expansion& e) {
  const auto how = e.take<std::string>("Reduce", "assign");
  e.require(is_one_of(how, "assign add"), cat("combining values by ", quoted(how), " is not supported"));
  const Expr index = e.in("Index");
  const Expr places = e.op(ops::take_along_axis, {{"X", places_in(e.in()).value()}, {"Index", index.value()}},
                           {{attr::axis, e.take<int64_t>("Axis", 0)}});
  const Expr values = filling(e.in("Value"), index);
  const bool clears = !e.take("Include_self", true) && how == "add";
  return {written_at(clears ? written_at(e.in(), places, values.apply(ops::fill_any_like), false) : e.in(), places,
                     values, how == "add")};
}

// x[i, j, ...] = value, where each index is a tensor of positions or a mask.
Exprs index_put(Expansion& e) {
  Exprs columns;
  for (const Expr index : e.list("indices")) {
    if (index.dtype() != DType::kBool) {
      columns.push_back(index.cast(DType::kInt64).unsqueeze({-1}));
      continue;
    }
    const Expr found = e.op(ops::where_index, {{"Condition", index.value()}});
    for (int64_t axis = 0; axis < index.rank(); ++axis) columns.push_back(found.slice(1, axis, axis + 1));
  }
  if (columns.empty()) return {e.fail("it has no index")};
  Expr widest = columns.front();
  for (const Expr column : std::span(columns).subspan(1)) widest = widest + column;
  for (Expr& column : columns) column = column.expand({widest.sizes()});
  const Expr x = e.in("x");
  const Expr index = join(columns, -1);
  const Expr region = e.op(ops::gather_nd, {{"X", x.value()}, {"Index", index.value()}});
  return {scattered(x, index, filling(e.in("value"), region), e.take("accumulate", false))};
}

}  // namespace

std::span<const ExpansionDef> assignment_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"index_put", index_put, "", "out|Out"},
      {"put_along_axis", put_along_axis, "", "Result|Out"},
      {"scatter", scatter_rows},
      {"scatter_nd_add",
       [](Expansion& e) -> Exprs { return {scattered(e.in(), e.in("Index"), e.in("Updates"), true)}; }},
      {"set_value", set_value, "dtype"},
  };
  return kAll;
}

}  // namespace pdopt
