#pragma once

#include "ir/bytes.h"
#include "onnx/network.h"

namespace pdopt::onnx {

// A ModelProto, in pieces. The constants' bytes are among them as they are, uncopied.
std::vector<Bytes> serialize(const Network& network, const Wires& constants, const std::optional<RawJson>& recipe);

}  // namespace pdopt::onnx
