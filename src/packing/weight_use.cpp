#include "packing/weight_use.h"

#include <algorithm>
#include <cmath>

#include "ops/op_def.h"

namespace pdopt {
namespace {

// Each channel comes in runs of `run` values.
std::vector<ChannelStatistics> statistics_of(std::span<const float> values, size_t channels, size_t run) {
  std::vector<ChannelStatistics> all(channels, {0, 0});
  const double share = static_cast<double>(channels) / static_cast<double>(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    ChannelStatistics& channel = all[i / run % channels];
    channel.mean += share * values[i];
    channel.variance += share * values[i] * values[i];
  }
  for (ChannelStatistics& channel : all)
    channel.variance = std::max(channel.variance - channel.mean * channel.mean, 0.0);
  return all;
}

WeightUse unobserved(int64_t rows, int64_t columns, bool rows_are_outputs) {
  WeightUse use{static_cast<size_t>(rows), static_cast<size_t>(columns), rows_are_outputs};
  use.inputs.resize(use.input_count());
  return use;
}

}  // namespace

bool is_layer(const Op& op) { return has_trait(&op, Trait::kLayer); }

const Value* weight_of(const Op& layer) {
  for (const SlotName slot : SlotNames{"Filter", "W", "Y"}) {
    if (const Value* value = layer.input(slot); value && value->data) return value;
  }
  return nullptr;
}

WeightUse observed_use(const Op& layer, const Tensor& input) {
  const bool is_convolution = layer.input("Filter") != nullptr;
  const Shape& own = weight_of(layer)->shape();
  const Shape shape = is_convolution ? own : with_leading_ones(without_leading_ones(own), 2);
  if (!is_convolution && (rank(shape) > 2 || layer.attrs.get_or("trans_x", false))) return assumed_use(own);
  WeightUse use = unobserved(shape[0], shape[1], layer.type == ops::conv2d || layer.attrs.get_or("trans_y", false));
  const int64_t axis = is_convolution ? 1 : rank(input.shape()) - 1;
  // In a grouped convolution, each output has inputs of its own.
  if (input.dtype() == DType::kFloat32 && input.size() > 0 && input.shape()[axis] == use.input_count()) {
    const int64_t run = element_count(input.shape(), axis + 1, rank(input.shape()));
    const auto is_finite = [](float value) { return std::isfinite(value); };
    if (std::ranges::all_of(input.floats(), is_finite))
      use.inputs = statistics_of(input.floats(), use.input_count(), run);
  }
  return use;
}

WeightUse assumed_use(const Shape& shape) {
  const Shape sizes = without_leading_ones(shape);
  return rank(sizes) > 1 ? unobserved(sizes[0], sizes[1], true) : unobserved(1, 1, true);
}

}  // namespace pdopt
