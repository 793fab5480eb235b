// A scale for each output channel of a weight, and one for each input channel too. The second matters once batch
// norms are folded in: the weights that read a faint channel are then huge, and would leave the rest no precision.
#pragma once

#include "packing/weight_use.h"

namespace pdopt {

// Each fits the upper 16 bits of a float.
struct ChannelScales {
  std::vector<double> outputs;
  std::vector<double> inputs;
};

// The largest magnitude in each run of a weight.
class ChannelPeaks {
 public:
  ChannelPeaks(const Tensor& weight, const WeightUse& use);

  // The smallest peak of any channel that is not all zero.
  double faintest_channel() const;
  // No value is more than `largest_code` times the product of its two scales.
  ChannelScales scales(double largest_code) const;

 private:
  enum class Side : uint8_t { kOutputs, kInputs };
  enum class Measure : uint8_t { kMean, kLargest };

  // Measures each channel of one side, after dividing by the scales of the other.
  std::vector<double> measure(Side side, Measure kind, const std::vector<double>& other_scales) const;
  std::vector<double> outsized_inputs() const;

  const WeightUse& use_;
  std::vector<float> peaks_;
};

}  // namespace pdopt
