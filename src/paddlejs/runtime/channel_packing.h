// Under webgl_pack_channel, the runtime puts some convolutions between an op that packs their input and one that
// unpacks their result. Such a convolution starts as soon as anything has packed its input, which changes the order of
// the run.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// The types, inputs and outputs of the ops that the runtime then schedules. Nothing if the order stays as it is.
std::optional<std::vector<RuntimeOp>> ops_with_packed_channels(const Document& document);

}  // namespace pdopt::paddlejs
