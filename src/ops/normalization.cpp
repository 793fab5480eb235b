// Normalizations, at inference, and softmax. Channels are axis 1.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/chain.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Result<Types> per_channel_rule(const Call& call) {
  if (rank(call.shape()) < 2) return invalid(cat("X is ", shape_text(call.shape()), " and has no channels"));
  const int64_t channels = call.shape()[1];
  for (const SlotName slot : SlotNames{"Scale", "Bias", "Mean", "Variance"}) TRY(require_count(call, slot, channels));
  if (call.op_type == ops::group_norm) {
    const int64_t groups = call.attrs[attr::groups];
    if (groups < 1 || (is_known(channels) && channels % groups != 0)) {
      return invalid(cat(channels, " channels cannot form ", groups, " groups"));
    }
  }
  return same_as_input(call);
}

Status batch_norm(const Call& call, std::span<Tensor> results) {
  const AroundAxis around(call.shape(), 1);
  for (int64_t plane = 0; plane < around.outer * around.size; ++plane) {
    const auto of = [&](SlotName slot) { return call.tensor(slot).at(plane % around.size); };
    const double factor = of("Scale") / std::sqrt(of("Variance") + call.attrs[attr::epsilon]);
    std::ranges::transform(call.tensor().floats().subspan(plane * around.inner, around.inner),
                           results[0].mutable_floats().data() + plane * around.inner,
                           [factor, mean = of("Mean"), bias = of("Bias")](float x) {
                             return static_cast<float>((x - mean) * factor + bias);
                           });
  }
  return kOk;
}

// Normalizes each run of `length` values. Scale and Bias move on to their next entry every `period` values.
Status normalize_runs(const Call& call, Tensor& out, int64_t length, int64_t period) {
  const std::span<const float> x = call.tensor().floats();
  const Tensor scale = call.has("Scale") ? call.tensor("Scale") : Tensor::filled({}, 1);
  const Tensor bias = call.has("Bias") ? call.tensor("Bias") : Tensor::filled({}, 0);
  for (int64_t start = 0; start < out.size(); start += length) {
    double mean = 0;
    double variance = 0;
    for (const float value : x.subspan(start, length)) mean += value / static_cast<double>(length);
    for (const float value : x.subspan(start, length)) variance += (value - mean) * (value - mean);
    const double factor = 1 / std::sqrt(variance / static_cast<double>(length) + call.attrs[attr::epsilon]);
    for (int64_t i = start; i < start + length; ++i) {
      out.set(i, (x[i] - mean) * factor * scale.at(i / period % scale.size()) + bias.at(i / period % bias.size()));
    }
  }
  return kOk;
}

Status group_norm(const Call& call, std::span<Tensor> results) {
  const AroundAxis around(call.shape(), 1);
  const int64_t groups = call.op_type == ops::group_norm ? call.attrs[attr::groups] : around.size;
  return normalize_runs(call, results[0], around.size / groups * around.inner, around.inner);
}

Result<Types> layer_norm_rule(const Call& call) {
  const int64_t axis = TRY(checked_axis(call.attrs[attr::begin_norm_axis], rank(call.shape())));
  for (const SlotName slot : SlotNames{"Scale", "Bias"}) {
    TRY(require_count(call, slot, element_count(call.shape(), axis, rank(call.shape()))));
  }
  return same_as_input(call);
}

Status layer_norm(const Call& call, std::span<Tensor> results) {
  const AroundAxis around(call.shape(), from_front(call.attrs[attr::begin_norm_axis], rank(call.shape())));
  return normalize_runs(call, results[0], around.size * around.inner, 1);
}

Result<Types> softmax_rule(const Call& call) {
  TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())));
  return same_as_input(call);
}

Status softmax(const Call& call, std::span<Tensor> results) {
  const AroundAxis around(call.shape(), from_front(call.attrs[attr::axis], rank(call.shape())));
  const bool logarithm = call.op_type == ops::log_softmax;
  const float* x = call.tensor().floats().data();
  float* out = results[0].mutable_floats().data();
  std::vector<float> powers(around.size);
  for (int64_t line = 0; line < around.lines(); ++line) {
    const int64_t start = around.start_of(line);
    float largest = -std::numeric_limits<float>::infinity();
    for (int64_t i = 0; i < around.size; ++i) largest = std::max(largest, x[start + i * around.inner]);
    for (int64_t i = 0; i < around.size; ++i) powers[i] = x[start + i * around.inner] - largest;
    kernels::exponentiate(powers);
    const double sum = std::accumulate(powers.begin(), powers.end(), 0.0);
    const double log_sum = logarithm ? std::log(sum) : 0;
    for (int64_t i = 0, at = start; i < around.size; ++i, at += around.inner) {
      out[at] =
          static_cast<float>(logarithm ? std::max<double>(x[at] - largest, kLowestLogit) - log_sum : powers[i] / sum);
    }
  }
  return kOk;
}

}  // namespace

void add_normalization_ops(OpTable& table) {
  constexpr Trait kByChannel = Trait::kInFloat32 | Trait::kHasChannels;
  const Attributes::Entry epsilon{attr::epsilon, 1e-5};
  table
      .define(ops::batch_norm, kByChannel | Trait::kFreeOfSizes, "X Scale Bias Mean Variance", {epsilon},
              per_channel_rule, batch_norm)
      .ignoring("momentum MomentumTensor fuse_with_relu?");
  table.define(ops::group_norm, kByChannel, "X Scale? Bias?", {epsilon, {attr::groups, 1}}, per_channel_rule,
               group_norm);
  table.define(ops::instance_norm, kByChannel, "X Scale? Bias?", {epsilon}, per_channel_rule, group_norm)
      .ignoring("momentum");
  table.define(ops::layer_norm, Trait::kInFloat32, "X Scale? Bias?", {epsilon, {attr::begin_norm_axis, 1}},
               layer_norm_rule, layer_norm);
  for (const OpType type : {ops::softmax, ops::log_softmax}) {
    table.define(type, Trait::kInFloat32, "X", {{attr::axis, -1}}, softmax_rule, softmax).ignoring("data_format");
  }
}

}  // namespace pdopt
