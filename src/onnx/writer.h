// Writes a graph as model.onnx.
#pragma once

#include "passes/target.h"

namespace pdopt::onnx {

struct WriteOptions {
  int64_t opset = 17;  // From 11 to 19.
  bool list_nodes = false;
};

// Nothing if it added errors to `diagnostics`: one for each kind of op that cannot be exported.
std::optional<Written> write_model(const Model& model, const Refusals& refusals, const WriteOptions& options,
                                   Diagnostics& diagnostics);

}  // namespace pdopt::onnx
