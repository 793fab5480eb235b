// Between real numbers and the int8 multiples of a Step: one step for all, or one for each position along `axis`. The
// importer spells Paddle's many quantizers with these two.
#include <algorithm>
#include <cmath>

#include "ops/family.h"

namespace pdopt {
namespace {

Result<Types> stepped_rule(const Call& call) {
  if (element_count(call.shape("Step")) != 1) {
    TRY(require_rank(call, "Step", 1));
    TRY(require_count(call, "Step", call.shape()[TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())))]));
  }
  return Types{{call.op_type == ops::to_int8 ? DType::kInt8 : DType::kFloat32, call.shape()}};
}

// Halves round to the even number, and what is out of range becomes -128 or 127.
Status convert_by_steps(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor();
  const Tensor& steps = call.tensor("Step");
  const int64_t run = steps.size() == 1
                          ? x.size()
                          : AroundAxis(x.shape(), TRY(checked_axis(call.attrs[attr::axis], rank(x.shape())))).inner;
  for (int64_t start = 0; start < x.size(); start += run) {
    const auto step = static_cast<float>(steps.at(start / run % steps.size()));
    for (int64_t i = start; i < start + run; ++i) {
      const auto value = static_cast<float>(x.at(i));
      results[0].set(
          i, call.op_type == ops::to_int8 ? std::clamp(std::nearbyint(value / step), -128.0F, 127.0F) : value * step);
    }
  }
  return kOk;
}

}  // namespace

void add_quantization_ops(OpTable& table) {
  table.define(ops::to_int8, Trait::kJumps, "X Step", {{attr::axis, 0}}, stepped_rule, convert_by_steps);
  table.define(ops::from_int8, Trait::kNone, "X Step", {{attr::axis, 0}}, stepped_rule, convert_by_steps);
}

}  // namespace pdopt
