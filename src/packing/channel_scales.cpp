#include "packing/channel_scales.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace pdopt {
namespace {

constexpr double kSmallestScale = 0x1p-100;

// To the next float whose lower 16 bits are zero.
double rounded_up(double scale) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(std::max(scale, kSmallestScale)));
  return std::bit_cast<float>((bits + 0xFFFF) & 0xFFFF0000);
}

// Above the median, as half of a trained model's channels can be dead.
double usual_of(std::vector<double> sizes) {
  std::ranges::sort(sizes);
  return std::max(sizes[(sizes.size() - 1) * 3 / 4], kSmallestScale);
}

}  // namespace

ChannelPeaks::ChannelPeaks(const Tensor& weight, const WeightUse& use) : use_(use), peaks_(use.rows * use.columns) {
  const std::span<const float> values = weight.floats();
  const size_t run = values.size() / peaks_.size();
  for (size_t i = 0; i < values.size(); ++i) peaks_[i / run] = std::max(peaks_[i / run], std::abs(values[i]));
}

std::vector<double> ChannelPeaks::measure(Side side, Measure kind, const std::vector<double>& other_scales) const {
  const bool of_outputs = side == Side::kOutputs;
  const double share = 1 / static_cast<double>(other_scales.size());
  std::vector<double> results(of_outputs ? use_.output_count() : use_.input_count());
  for (size_t output = 0; output < use_.output_count(); ++output) {
    for (size_t input = 0; input < use_.input_count(); ++input) {
      const double size = peaks_[use_.run_index(output, input)] / other_scales[of_outputs ? input : output];
      double& result = results[of_outputs ? output : input];
      result = kind == Measure::kMean ? result + size * share : std::max(result, size);
    }
  }
  return results;
}

double ChannelPeaks::faintest_channel() const {
  double faintest = INFINITY;
  for (const auto& [side, others] :
       {std::pair{Side::kOutputs, use_.input_count()}, std::pair{Side::kInputs, use_.output_count()}}) {
    for (const double peak : measure(side, Measure::kLargest, std::vector<double>(others, 1))) {
      if (peak > 0) faintest = std::min(faintest, peak);
    }
  }
  return faintest;
}

// For each input, how many times the usual size its weights have, or 1 if that is not extreme. Evening out milder
// differences too makes real models worse: it coarsens the large weights, which matter most.
std::vector<double> ChannelPeaks::outsized_inputs() const {
  constexpr double kExtreme = 32;
  constexpr int kRounds = 3;  // Each side's sizes are hidden by the other's until those are known.
  std::vector<double> inputs(use_.input_count(), 1);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> outputs = measure(Side::kOutputs, Measure::kMean, inputs);
    const double usual_output = usual_of(outputs);
    for (double& size : outputs) size = std::max(size, usual_output);
    inputs = measure(Side::kInputs, Measure::kMean, outputs);
    const double usual = usual_of(inputs);
    for (double& size : inputs) size = size > kExtreme * usual ? size / usual : 1;
  }
  return inputs;
}

ChannelScales ChannelPeaks::scales(double largest_code) const {
  ChannelScales scales{measure(Side::kOutputs, Measure::kLargest, outsized_inputs())};
  for (double& scale : scales.outputs) scale = rounded_up(scale / largest_code);
  scales.inputs = measure(Side::kInputs, Measure::kLargest, scales.outputs);
  for (double& scale : scales.inputs) scale = rounded_up(scale / largest_code);
  return scales;
}

}  // namespace pdopt
