#pragma once

#include "base/bytes.h"
#include "onnx/format/schema.h"
#include "onnx/write/network.h"

namespace pdopt::onnx {

// A model with the network's opset, inputs and outputs, and nothing else.
ModelProto new_frame(const Network& network);

// The frame with the network in it, in pieces. The constants' bytes are among them as they are, uncopied.
std::vector<Bytes> serialize(ModelProto frame, const Network& network, const Wires& constants);

}  // namespace pdopt::onnx
