#include "packing/int8_codes.h"
#include "base/ordering.h"

#include <algorithm>
#include <cmath>

namespace pdopt {
namespace {

struct InputChannel {
  size_t index;
  double mean;
  double pull;  // The mean over the variance: a steady input can cancel a shift and add little noise.
  double coarseness;
};

// The coarsest come first, so that the finer ones can make up for them.
std::vector<InputChannel> in_rounding_order(const WeightUse& use, const ChannelScales& scales) {
  std::vector<double> powers;
  for (const auto& [mean, variance] : use.inputs) powers.push_back(mean * mean + variance);
  std::vector<double> sorted = powers;
  std::ranges::sort(sorted);
  std::vector<InputChannel> channels;
  for (size_t i = 0; i < powers.size(); ++i) {
    const auto [mean, variance] = use.inputs[i];
    // One input has shown only some of each channel's variance.
    const double likely_variance = variance + 0.01 * mean * mean + 1e-3 * sorted[sorted.size() / 2] + 1e-30;
    channels.push_back({i, mean, mean / likely_variance, std::sqrt(powers[i]) * scales.inputs[i]});
  }
  sort_by(channels, [](const InputChannel& each) { return -each.coarseness; });
  return channels;
}

}  // namespace

void write_int8_codes(std::span<const float> values, const WeightUse& use, const ChannelScales& scales,
                      uint8_t* codes) {
  const size_t run = values.size() / use.rows / use.columns;
  const std::vector<InputChannel> channels = in_rounding_order(use, scales);
  double total_pull = 0;
  for (const InputChannel& channel : channels) total_pull += static_cast<double>(run) * channel.mean * channel.pull;

  for (size_t output = 0; output < use.output_count(); ++output) {
    double shift = 0;
    double pull_left = total_pull;
    for (const InputChannel& channel : channels) {
      const double step = scales.outputs[output] * scales.inputs[channel.index];
      const size_t start = use.run_index(output, channel.index) * run;
      for (size_t i = start; i < start + run; ++i) {
        const double wanted = values[i] - shift * channel.pull / (1 + pull_left);
        const double code = std::clamp(std::nearbyint(wanted / step), -127.0, 127.0);
        codes[i] = static_cast<int8_t>(code);
        shift += (code * step - values[i]) * channel.mean;
        pull_left -= channel.mean * channel.pull;
      }
    }
  }
}

}  // namespace pdopt
