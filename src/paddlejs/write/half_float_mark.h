// Records in a written model that devices with half floats give its right answer.
#pragma once

#include "ir/summary.h"
#include "paddlejs/format/stamp.h"

namespace pdopt::paddlejs {

Status mark_as_safe_in_half_floats(Written& written);

// Keeps the mark of a model that we wrote before, if its weights, its ops and its sizes are what they were.
Status keep_half_float_mark(const Stamp& stamp_before, const Summary& before, Written& written);

}  // namespace pdopt::paddlejs
