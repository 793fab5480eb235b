// Chooses the layers that may also compute in int8. A chosen layer has its weight stored in int8, if it was not yet.
#pragma once

#include "packing/choose_widths.h"

namespace pdopt {

// `names` has each weight's name in the model, or none for one that has to stay in floats. Gives the names that were
// chosen. The report's errors become the worse of those in int8 and in floats, as a browser may run the model either
// way.
Result<Names> choose_int8_layers(std::vector<Weight>& weights, const Names& names, ErrorMeter& meter,
                                 const PackOptions& options, PackReport& report);

}  // namespace pdopt
