// Ops that rearrange values by fixed rules.
#include <algorithm>

#include "importer/expansion.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

// pad2d lists [top, bottom, left, right], and pad3d [left, right, top, bottom, front, back].
template <bool kIsVolume>
Exprs pad_sides(Expansion& e) {
  const Expr x = e.in();
  Expr sides = e.take_ints("paddings", {"Paddings"});
  e.require(sides.dim(0) == (kIsVolume ? 6 : 4), "it has the wrong number of paddings");
  if (kIsVolume) sides = sides.gather(0, e.ints({4, 5, 2, 3, 0, 1}));
  if (e.take<std::string>("data_format", "").ends_with('C')) sides = e.ints({sides, 0, 0});
  // A Paddle.js file may have left out the depth, which is not padded then.
  const int64_t missing = 2 * x.rank() - sides.dim(0);
  if (missing < 0) {
    const std::optional<Tensor> surplus = known_values(sides.slice(0, 0, -missing).value());
    e.require(surplus && surplus->uniform_value() == 0, "it pads an axis that its input does not have");
  }
  const Expr paddings =
      missing < 0 ? sides.slice(0, -missing, kToLast) : e.ints({e.constant(Tensor::of_ints(Ints(missing))), sides});
  const auto mode = e.take<std::string>("mode", "constant");
  OpSpec pad{ops::pad,
             {{"X", x.value()}},
             {{attr::mode, mode == "edge" ? "replicate" : mode},
              {attr::pad_value, e.take("value", e.take("pad_value", 0.0))}}};
  const std::optional<Tensor> known = known_values(paddings.value());
  known ? pad.attrs.set(attr::paddings, known->to_ints()) : pad.set_input("Paddings", paddings.value());
  return e.add(std::move(pad));
}

Exprs unstack(Expansion& e) {
  constexpr int64_t kMostParts = 4096;
  const Expr x = e.in();
  const int64_t axis = x.axis(e.take<int64_t>("axis", 0));
  const auto listed = e.take<int64_t>("num", 0);
  const int64_t count = is_known(x.dim(axis)) ? x.dim(axis) : listed;
  if (!e.require(count >= 1 && count <= kMostParts, cat("it cannot give ", count, " results"))) return {};
  Exprs parts;
  for (int64_t i = 0; i < count; ++i) parts.push_back(x.at(axis, i));
  return parts;
}

Exprs flip(Expansion& e) {
  const Ints axes = e.take("axis", Ints{});
  const auto each = [&](int64_t value) { return Ints(axes.size(), value); };
  return {e.in().apply(
      ops::slice,
      {{attr::axes, axes}, {attr::starts, each(-1)}, {attr::ends, each(kToFirst)}, {attr::strides, each(-1)}})};
}

// Before Paddle 3, an end of -1 with a step backwards meant "through the first value", and no other end reached that
// one.
Exprs strided_slice_of_paddle2(Expansion& e) {
  const Expr x = e.in();
  const Ints axes = e.take("axes", Ints{});
  const Expr steps = e.take_ints("strides", {"StridesTensorList", "StridesTensor"});
  const Expr ends = e.take_ints("ends", {"EndsTensorList", "EndsTensor"});
  Terms sizes;
  for (const int64_t axis : axes) sizes.emplace_back(x.size(axis));
  const Expr backwards =
      choose(is_equal(ends, -1), kToFirst, choose(ends < 0, greatest(ends + e.ints(sizes), 0), ends));
  const std::optional<Tensor> known = known_values(steps.value());
  const bool goes_forwards = known && std::ranges::all_of(known->to_ints(), [](int64_t step) { return step > 0; });
  return {e.op(ops::slice,
               {{"X", x.value()},
                {"StartsTensor", e.take_ints("starts", {"StartsTensorList", "StartsTensor"}).value()},
                {"EndsTensor", (goes_forwards ? ends : choose(steps < 0, backwards, ends)).value()},
                {"StridesTensor", steps.value()}},
               {{attr::axes, axes}, {attr::decrease_axis, e.take("decrease_axis", Ints{})}})};
}

// A size of -1 goes on to the end.
Exprs crop(Expansion& e) {
  const Expr x = e.in();
  const Expr starts = e.take_ints("offsets", {"OffsetsTensor", "Offsets"}, Ints(x.rank()));
  const Expr sizes = e.take_ints("shape", {"ShapeTensor", "Shape"});
  const Expr ends = choose(sizes < 0, kToLast, starts + sizes);
  return {e.op(ops::slice, {{"X", x.value()}, {"StartsTensor", starts.value()}, {"EndsTensor", ends.value()}},
               {{attr::axes, iota(x.rank())}})};
}

Exprs expand_as(Expansion& e) {
  const Expr listed = e.take_ints("target_shape", {});
  return {e.in().expand({e.has("Y") ? e.in("Y").sizes() : listed})};
}

Exprs broadcast_together(Expansion& e) {
  Exprs all = e.list();
  Expr widest = all.front().cast(DType::kFloat32);
  for (const Expr each : std::span(all).subspan(1)) widest = widest + each;
  for (Expr& each : all) each = each.expand({widest.sizes()});
  return all;
}

// Without an axis, the values roll on from row to row.
Exprs roll(Expansion& e) {
  const Ints listed = e.take("axis", Ints{});
  const Ints axes = listed.empty() ? Ints{0} : listed;
  const Expr shifts = e.take_ints("shifts", {"ShiftsTensor"});
  Expr x = listed.empty() ? e.in().flatten() : e.in();
  for (int64_t i = 0; i < std::ssize(axes) && !e.has_failed(); ++i) {
    const Expr cut = (0 - shifts.slice(0, i, i + 1)).combine(ops::elementwise_mod, greatest(x.size(axes[i]), 1));
    const Expr front = x.slice(axes[i], 0, cut);
    if (front.dim(axes[i]) != 0) x = join({x.slice(axes[i], cut, kToLast), front}, axes[i]).reshape({x.sizes()});
  }
  return {x.reshape({e.in().sizes()})};
}

Exprs triangle(Expansion& e) {
  const Expr x = e.in();
  const Expr diagonal = count_up(x.size(-2)).unsqueeze({1}) + e.take<int64_t>("diagonal", 0);
  const Expr column = count_up(x.size(-1));
  return {choose(e.take("lower", true) ? column <= diagonal : diagonal <= column, x, 0)};
}

struct PatchWindow {
  explicit PatchWindow(Expansion& e)
      : sizes(e.take("kernel_sizes", Ints{})),
        strides(e.take("strides", Ints{1, 1})),
        dilations(e.take("dilations", Ints{1, 1})),
        paddings(e.take("paddings", Ints(4))) {
    const auto is_positive_pair = [](const Ints& pair) { return pair.size() == 2 && pair[0] > 0 && pair[1] > 0; };
    e.require(
        is_positive_pair(sizes) && is_positive_pair(strides) && is_positive_pair(dilations) && paddings.size() == 4,
        "its window is not valid");
  }

  // How many windows fit along a side that is padded already.
  Expr steps(int64_t side, Expr padded) const {
    return (padded - (padded.formula().ints({sizes[side]}) - 1) * dilations[side] - 1) / strides[side] + 1;
  }

  Ints sizes;
  Ints strides;
  Ints dilations;
  Ints paddings;  // Top, left, bottom, right.
};

// Adds columns up into an image, which is what a transposed convolution with a filter for each tap does.
Exprs fold(Expansion& e) {
  const PatchWindow window(e);
  const Ints size = e.take("output_sizes", Ints{});
  const int64_t taps = element_count(window.sizes);
  if (!e.require(size.size() == 2 && taps > 0 && taps <= 1024, "its window is not valid")) return {};
  const auto steps = [&](int64_t side) {
    return window.steps(side, e.ints({size[side]}) + window.paddings[side] + window.paddings[side + 2]);
  };
  Tensor filter({DType::kFloat32, {taps, 1, window.sizes[0], window.sizes[1]}});
  for (int64_t tap = 0; tap < taps; ++tap) filter.set(tap * taps + tap, 1);
  const Ints& paddings = window.paddings;
  const Expr planes = e.op(ops::conv2d_transpose,
                           {{"X", e.in().reshape({-1, taps, steps(0), steps(1)}).value()},
                            {"Filter", e.constant(filter).cast(e.in().dtype()).value()}},
                           {{attr::strides, window.strides},
                            {attr::dilations, window.dilations},
                            {attr::paddings, Ints{paddings[0], paddings[2], paddings[1], paddings[3]}},
                            {attr::output_size, size}});
  return {planes.reshape({-1, e.in().size(1) / taps, size[0], size[1]})};
}

// Lays each window of an image out as a column.
Exprs unfold(Expansion& e) {
  const PatchWindow window(e);
  if (e.has_failed()) return {};
  const Ints& paddings = window.paddings;
  Expr x =
      e.in().apply(ops::pad, {{attr::paddings, Ints{0, 0, 0, 0, paddings[0], paddings[2], paddings[1], paddings[3]}}});
  Terms split{0, 0};
  for (const int64_t side : {0, 1}) {
    const Expr taps = e.ints({window.sizes[side]});
    const Expr steps = window.steps(side, x.size(2 + side));
    x = x.gather(
        2 + side,
        (count_up(taps).unsqueeze({1}) * window.dilations[side] + count_up(steps) * window.strides[side]).flatten());
    split.insert(split.end(), {taps, steps});
  }
  return {
      x.reshape(split).transpose({0, 1, 2, 4, 3, 5}).reshape({0, x.size(1) * window.sizes[0] * window.sizes[1], -1})};
}

}  // namespace

std::span<const ExpansionDef> movement_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"broadcast_tensors", broadcast_together},
      {"crop_tensor", crop},
      {"expand_as_v2", expand_as},
      {"flip reverse", flip},
      {"fold", fold},
      {"pad2d", pad_sides<false>},
      {"pad3d", pad_sides<true>},
      {"print", [](Expansion& e) -> Exprs { return {e.in("In").apply(ops::assign)}; },
       "first_n is_forward message print_phase print_tensor_layout print_tensor_lod print_tensor_name "
       "print_tensor_shape print_tensor_type summarize"},
      {"roll", roll},
      {"strided_slice_of_paddle2", strided_slice_of_paddle2, "infer_flags"},
      {"tril_triu", triangle},
      {"unfold", unfold},
      {"unstack unbind", unstack},
  };
  return kAll;
}

}  // namespace pdopt
