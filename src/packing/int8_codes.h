#pragma once

#include "packing/channel_scales.h"

namespace pdopt {

// Rounds each value to a multiple of its scale, from -127 to 127.
//
// Most inputs are far from zero on average, so plain rounding shifts each output channel by the sum of its errors
// times those averages, and that shift is most of what int8 costs. Here each rounding leans against the shift so far.
// This is GPTQ (Frantar et al., 2022) with the inputs taken as uncorrelated, which needs only their means and
// variances.
void write_int8_codes(std::span<const float> values, const WeightUse& use, const ChannelScales& scales, uint8_t* codes);

}  // namespace pdopt
