// Ops that sum up, or pick from, the values along some axes.
#include <algorithm>
#include <numeric>

#include "base/ordering.h"
#include "ops/copying.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Shape reduced_shape(const Shape& shape, const Ints& axes, bool keep) {
  Shape result;
  for (int64_t axis = 0; axis < rank(shape); ++axis) {
    const bool reduced = std::ranges::count(axes, axis) > 0;
    if (!reduced || keep) result.push_back(reduced ? 1 : shape[axis]);
  }
  return result;
}

Result<Types> reduce_rule(const Call& call) {
  const Shape& shape = call.shape();
  if (!call.attrs[attr::reduce_all]) {
    for (const int64_t axis : call.attrs[attr::dim]) TRY(checked_axis(axis, std::max<int64_t>(rank(shape), 1)));
  }
  // Of no values at all, only a sum and a product have an answer.
  const auto is_empty = [&](int64_t axis) { return shape[axis] == 0; };
  if (call.op_type != ops::reduce_sum && call.op_type != ops::reduce_prod &&
      std::ranges::any_of(reduced_axes(call.attrs, rank(shape)), is_empty)) {
    return invalid("its input is empty");
  }
  const bool counts = call.op_type == ops::reduce_sum && call.type().dtype == DType::kBool;
  return Types{{counts ? DType::kInt64 : call.type().dtype,
                reduced_shape(shape, reduced_axes(call.attrs, rank(shape)), call.attrs[attr::keep_dim])}};
}

template <typename T>
T reduce_run(OpType type, std::span<const T> run) {
  if (type == ops::reduce_max) return std::ranges::max(run);
  if (type == ops::reduce_min) return std::ranges::min(run);
  using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;  // Unsigned, to wrap.
  if (type == ops::reduce_prod)
    return static_cast<T>(std::accumulate(run.begin(), run.end(), Total{1}, std::multiplies<Total>()));
  const auto sum = static_cast<T>(std::accumulate(run.begin(), run.end(), Total{0}, std::plus<Total>()));
  return type == ops::reduce_mean ? sum / static_cast<T>(run.size()) : sum;
}

Status reduce(const Call& call, std::span<Tensor> results) {
  const Ints axes = reduced_axes(call.attrs, rank(call.shape()));
  Ints order = iota(rank(call.shape()));
  sort_by(order, [&](int64_t axis) { return std::ranges::count(axes, axis); });  // The reduced axes go last.
  const bool real = is_float(call.type().dtype);
  const Tensor runs = transposed(call.tensor(), order).cast(real ? DType::kFloat64 : DType::kInt64);
  Tensor& out = results[0];
  const int64_t length = runs.size() / out.size();
  for (int64_t i = 0; i < out.size(); ++i) {
    real ? out.set(i, reduce_run(call.op_type, runs.values<double>().subspan(i * length, length)))
         : out.set_int(i, reduce_run(call.op_type, runs.values<int64_t>().subspan(i * length, length)));
  }
  return kOk;
}

Result<Types> arg_rule(const Call& call) {
  const Shape& shape = call.shape();
  if (std::ranges::count(shape, 0) > 0) return invalid("its input is empty");
  const int64_t code = call.attrs[attr::dtype];
  const DType dtype = code < 0 ? DType::kInt64 : TRY(checked_dtype(code));
  const Ints axes =
      call.attrs[attr::flatten] ? iota(rank(shape)) : Ints{TRY(checked_axis(call.attrs[attr::axis], rank(shape)))};
  return Types{{dtype, reduced_shape(shape, axes, call.attrs[attr::keepdims])}};
}

// Of equal values, the first wins.
Status arg_extreme(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  const AroundAxis around = call.attrs[attr::flatten]
                                ? AroundAxis({x.size()}, 0)
                                : AroundAxis(x.shape(), from_front(call.attrs[attr::axis], rank(x.shape())));
  const double sign = call.op_type == ops::arg_max ? 1 : -1;
  for (int64_t line = 0; line < results[0].size(); ++line) {
    const int64_t start = around.start_of(line);
    int64_t best = 0;
    for (int64_t i = 1; i < around.size; ++i) {
      if (sign * x.at(start + i * around.inner) > sign * x.at(start + best * around.inner)) best = i;
    }
    results[0].set_int(line, best);
  }
  return kOk;
}

}  // namespace

void add_reduction_ops(OpTable& table) {
  for (const OpType type : {ops::reduce_sum, ops::reduce_mean, ops::reduce_max, ops::reduce_min, ops::reduce_prod}) {
    table
        .define(type, Trait::kReduces | Trait::kIdleIfSameType, "X",
                {{attr::dim, Ints{0}}, {attr::keep_dim, false}, {attr::reduce_all, false}}, reduce_rule, reduce)
        .with_operands({{"AxisTensor", attr::dim}})
        .ignoring("in_dtype");
  }
  for (const OpType type : {ops::arg_max, ops::arg_min}) {
    table
        .define(type, Trait::kFindsPosition | Trait::kJumps | Trait::kChooses, "X",
                {{attr::axis, -1}, {attr::keepdims, false}, {attr::flatten, false}, {attr::dtype, 3}}, arg_rule,
                arg_extreme)
        .with_operands({{"AxisTensor", attr::axis}});
  }
}

}  // namespace pdopt
