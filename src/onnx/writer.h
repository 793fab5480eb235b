// Writes a graph as model.onnx.
#pragma once

#include "ir/model.h"

namespace pdopt::onnx {

struct WriteOptions {
  int64_t opset = 17;  // From 11 to 19.
  bool list_nodes = false;
};

// Nothing if it added errors to `diagnostics`: one for each kind of op that cannot be exported.
std::optional<Written> write_model(const Model& model, const WriteOptions& options, Diagnostics& diagnostics);

// Whether ops of this canonical type can be exported.
bool has_mapper(OpType op_type);

}  // namespace pdopt::onnx
