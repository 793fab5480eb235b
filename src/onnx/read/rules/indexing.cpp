// Nodes that read or write at positions that a tensor gives, and those that find positions.
#include "onnx/read/rules/rules.h"

namespace pdopt::from_onnx {
namespace {

Expr from_the_front(Expr positions, Expr size) { return choose(positions < 0, positions + size, positions); }

Exprs gather(NodeReading& n) {
  const Expr x = n.in(0);
  const Expr index = n.in(1);
  const int64_t axis = x.axis(n.take<int64_t>("axis", 0));
  if (index.rank() <= 1) return {x.gather(axis, index)};
  return {x.gather(axis, index.flatten()).reshape({x.sizes(0, axis), index.sizes(), x.sizes(axis + 1, x.rank())})};
}

Exprs gather_elements(NodeReading& n) {
  return {n.op(ops::take_along_axis, {{"X", n.in(0).value()}, {"Index", n.in(1).value()}},
               {{attr::axis, n.take<int64_t>("axis", 0)}})};
}

Expr coordinates(NodeReading& n) {
  n.supports(is_known(n.in(1).dim(-1)), "the number of its coordinates is open");
  return n.in(1);
}

Exprs gather_nd(NodeReading& n) {
  n.supports(n.take<int64_t>("batch_dims", 0) == 0, "batch_dims is not supported");
  return {n.op(ops::gather_nd, {{"X", n.in(0).value()}, {"Index", coordinates(n).value()}})};
}

Expr scattered(NodeReading& n, Expr x, Expr index, Expr updates) {
  const auto reduction = n.take<std::string>("reduction", "none");
  n.supports(is_one_of(reduction, "none add"), cat("the reduction ", quoted(reduction), " is not supported"));
  return n.op(ops::scatter_nd, {{"X", x.value()}, {"Index", index.value()}, {"Updates", updates.value()}},
              {{attr::adds, reduction == "add"}});
}

Exprs scatter_elements(NodeReading& n) {
  const Expr x = n.in(0);
  const Expr index = n.in(1).cast(DType::kInt64);
  const int64_t along = x.axis(n.take<int64_t>("axis", 0));
  Expr place = n.scalar(0, DType::kInt64);
  for (int64_t axis = 0; axis < x.rank(); ++axis) {
    place = place * x.size(axis) +
            (axis == along ? from_the_front(index, x.size(axis)) : along_axis(count_up(index.size(axis)), index, axis));
  }
  return {scattered(n, x.flatten(), place.flatten().unsqueeze({1}), n.in(2).flatten()).reshape({x.sizes()})};
}

Exprs nonzero(NodeReading& n) {
  n.supports(n.in().rank() > 0, "a single value is not supported");
  return {n.op(ops::where_index, {{"Condition", n.in().value()}}).transpose({1, 0})};
}

Exprs compress(NodeReading& n) {
  const Expr x = n.has_attribute("axis") ? n.in() : n.in().flatten();
  return {x.gather(n.take<int64_t>("axis", 0), positions_where(n.in(1)))};
}

Exprs one_hot(NodeReading& n) {
  const auto axis = n.take<int64_t>("axis", -1);
  const Expr depth = n.ints({n.in(1)});
  const Expr index = from_the_front(n.in(0).cast(DType::kInt64), depth.reshape({})).unsqueeze({axis});
  const Expr is_hot = is_equal(index, along_axis(count_up(depth), index, axis));
  return {choose(is_hot, n.in(2).at(0, 1), n.in(2).at(0, 0))};
}

Exprs triangle(NodeReading& n) {
  const Expr x = n.in();
  const Expr diagonal = count_up(x.size(-1)) - count_up(x.size(-2)).unsqueeze({1});
  const Term first = n.has(1) ? Term(n.in(1)) : 0;
  return {choose(n.take("upper", true) ? first <= diagonal : diagonal <= first, x, 0)};
}

}  // namespace

std::span<const Rule> indexing_rules() {
  static constexpr Rule kAll[] = {
      {"Compress", compress},
      {"Gather", gather},
      {"GatherElements", gather_elements, Rule::kKeepsRank},
      {"GatherND", gather_nd},
      {"NonZero", nonzero},
      {"OneHot", one_hot},
      {"Scatter ScatterElements", scatter_elements, Rule::kKeepsRank},
      {"ScatterND", [](NodeReading& n) -> Exprs { return {scattered(n, n.in(0), coordinates(n), n.in(2))}; },
       Rule::kKeepsRank},
      {"Trilu", triangle, Rule::kKeepsRank},
  };
  return kAll;
}

}  // namespace pdopt::from_onnx
