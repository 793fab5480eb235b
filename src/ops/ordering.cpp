// Ops that go through the values along an axis in some order: the best few, running sums, and the distinct ones.
#include <algorithm>
#include <cmath>
#include <map>

#include "ops/copying.h"
#include "ops/family.h"

namespace pdopt {
namespace {

// The results are the values and their positions.
Result<Types> top_k_rule(const Call& call) {
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())));
  const int64_t k = call.attrs[attr::k];
  const int64_t size = call.shape()[axis];
  if ((k < 0 && !is_symbol(k)) || (is_known(size) && k > size))
    return invalid(cat("it cannot take ", k, " of ", size, " values"));
  const Shape shape = with_dim(call.shape(), axis, k);
  return Types{{call.type().dtype, shape}, {DType::kInt64, shape}};
}

// NaN counts as the largest of all. Of equal values, the first comes first.
Status top_k(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(x.shape())));
  const AroundAxis from(x.shape(), axis);
  const AroundAxis to(results[0].shape(), axis);
  const double sign = call.attrs[attr::largest] ? -1 : 1;
  std::vector<std::pair<double, int64_t>> order(from.size);
  Ints sources(results[0].size());
  for (int64_t line = 0; line < from.lines(); ++line) {
    for (int64_t i = 0; i < from.size; ++i) {
      const double value = x.at(from.start_of(line) + i * from.inner);
      order[i] = {sign * (std::isnan(value) ? INFINITY : value), i};
    }
    std::ranges::partial_sort(order, order.begin() + to.size);
    for (int64_t i = 0; i < to.size; ++i) {
      sources[to.start_of(line) + i * to.inner] = from.start_of(line) + order[i].second * from.inner;
      results[1].set_int(to.start_of(line) + i * to.inner, order[i].second);
    }
  }
  results[0] = taken(x.reshaped({x.size()}), 0, sources).reshaped(results[0].shape());
  return kOk;
}

Result<Types> cumsum_rule(const Call& call) {
  TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())));
  return same_as_input(call);
}

Status cumsum(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  const AroundAxis around(x.shape(), TRY(checked_axis(call.attrs[attr::axis], rank(x.shape()))));
  const bool backwards = call.attrs[attr::reverse];
  const bool exclusive = call.attrs[attr::exclusive];
  for (int64_t line = 0; line < around.lines(); ++line) {
    double total = 0;
    for (int64_t i = 0; i < around.size; ++i) {
      const int64_t at = around.start_of(line) + (backwards ? around.size - 1 - i : i) * around.inner;
      results[0].set(at, exclusive ? total : total + x.at(at));
      total += x.at(at);
    }
  }
  return kOk;
}

// The results are the distinct slices along the axis in rising order, where each first occurs, which of them each slice
// of X is, and how often each occurs.
Result<Types> unique_rule(const Call& call) {
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())));
  const TensorType list{DType::kInt64, {kUnknown}};
  return Types{
      {call.type().dtype, with_dim(call.shape(), axis, kUnknown)}, list, {DType::kInt64, {call.shape()[axis]}}, list};
}

Status unique(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(x.shape())));
  const AroundAxis around(x.shape(), axis);
  std::map<Floats, Ints> occurrences;
  for (int64_t i = 0; i < around.size; ++i) {
    Floats slice;
    for (int64_t line = 0; line < around.lines(); ++line)
      slice.push_back(x.at(around.start_of(line) + i * around.inner));
    if (std::ranges::any_of(slice, [](double each) { return std::isnan(each); })) return invalid("it cannot sort NaN");
    occurrences[slice].push_back(i);
  }
  Ints firsts;
  Ints counts;
  for (const auto& [slice, places] : occurrences) {
    for (const int64_t place : places) results[2].set_int(place, std::ssize(firsts));
    firsts.push_back(places.front());
    counts.push_back(std::ssize(places));
  }
  results[0] = taken(x, axis, firsts);
  results[1] = Tensor::of_ints(firsts);
  results[3] = Tensor::of_ints(counts);
  return kOk;
}

}  // namespace

void add_ordering_ops(OpTable& table) {
  table
      .define(ops::top_k_v2, Trait::kJumps | Trait::kChooses, "X",
              {{attr::k, 1}, {attr::axis, -1}, {attr::largest, true}}, top_k_rule, top_k)
      .with_operands({{"K", attr::k}})
      .with_outputs("Out Indices")
      .ignoring("sorted");
  table.define(ops::cumsum, Trait::kNone, "X", {{attr::axis, -1}, {attr::exclusive, false}, {attr::reverse, false}},
               cumsum_rule, cumsum);
  table.define(ops::unique, Trait::kSizeFromValues | Trait::kJumps, "X", {{attr::axis, 0}}, unique_rule, unique)
      .with_outputs("Out Indices Index Counts");
}

}  // namespace pdopt
