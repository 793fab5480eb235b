// Ops that pick values by positions, by masks or by their order.
#include "importer/expansion.h"

namespace pdopt {
namespace {

Expr rows_at(Expr x, Expr coordinates) {
  return x.formula().op(ops::gather_nd, {{"X", x.value()}, {"Index", coordinates.value()}});
}

Exprs sort(Expansion& e) {
  const auto axis = e.take<int64_t>("axis", -1);
  return e.add({ops::top_k_v2,
                {{"X", e.in().value()}, {"K", e.in().size(axis).value()}},
                {{attr::axis, axis}, {attr::largest, e.take("descending", false)}}},
               2);
}

// The older op has its Ids in a column.
template <bool kIdsInColumn>
Exprs look_up(Expansion& e) {
  const Expr ids = kIdsInColumn ? e.in("Ids") : e.in("Ids").unsqueeze({-1});
  const Expr rows = rows_at(e.in("W"), ids);
  const auto padding = e.take<int64_t>("padding_idx", -1);
  return {padding == -1 ? rows : choose(is_equal(ids, padding), 0, rows)};
}

Exprs masked_select(Expansion& e) {
  const Expr shape = choose(e.in("Mask"), e.in(), 0).sizes();
  const Expr mask = e.in("Mask").expand({shape}).flatten();
  return {rows_at(e.in().expand({shape}).flatten(), e.op(ops::where_index, {{"Condition", mask.value()}}))};
}

Exprs index_sample(Expansion& e) {
  return {e.op(ops::take_along_axis, {{"X", e.in().value()}, {"Index", e.in("Index").value()}}, {{attr::axis, 1}})};
}

Exprs repeat_interleave(Expansion& e) {
  const auto axis = e.take<int64_t>("dim", 0);
  const Expr times = e.take_ints("Repeats", {"RepeatsTensor"});
  const bool is_even = times.dim(0) == 1;
  const Expr total = is_even ? e.in().size(axis) * times : times.reduce(ops::reduce_sum, {0}, true);
  return {e.in().gather(axis, is_even ? count_up(total) / greatest(times, 1) : run_of_each(times, total))};
}

// Without an axis, the values are taken one by one.
Exprs distinct(Expansion& e) {
  const Ints axes = e.take("axis", Ints{});
  const DType dtype = e.take_dtype(DType::kInt64);
  e.require(e.take("is_sorted", true), "only the sorted form is supported");
  const Expr x = axes.empty() ? e.in().flatten() : e.in();
  Exprs results = e.add({ops::unique, {{"X", x.value()}}, {{attr::axis, axes.empty() ? 0 : axes.front()}}}, 4);
  for (Expr& positions : std::span(results).subspan(1)) positions = positions.cast(dtype);
  return results;
}

// How many of a sorted row's values come before each value.
Exprs search_sorted(Expansion& e) {
  const Expr sorted =
      e.in("SortedSequence").rank() > 1 ? e.in("SortedSequence").unsqueeze({-2}) : e.in("SortedSequence");
  const Expr values = e.in("Values").unsqueeze({-1});
  const Expr is_before = e.take("right", false) ? sorted <= values : sorted < values;
  return {is_before.cast(e.take("out_int32", false) ? DType::kInt32 : DType::kInt64).reduce(ops::reduce_sum, {-1})};
}

// Settings for training on several machines.
constexpr Word kTableSettings =
    "is_sparse sparse is_distributed remote_prefetch entry entry_config epmap grad_inplace height_sections slot "
    "table_class table_names trainer_id";

}  // namespace

std::span<const ExpansionDef> selection_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"argsort", sort, "stable", "Out Indices"},
      {"index_sample", index_sample},
      {"lookup_table", look_up<true>, kTableSettings},
      {"lookup_table_v2", look_up<false>, kTableSettings},
      {"masked_select", masked_select},
      {"repeat_interleave", repeat_interleave, "output_size"},
      {"searchsorted", search_sorted},
      {"unique", distinct, "return_index return_inverse return_counts", "Out Indices Index Counts"},
  };
  return kAll;
}

}  // namespace pdopt
