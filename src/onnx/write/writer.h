// Writes a graph as model.onnx.
#pragma once

#include "passes/target.h"

namespace pdopt::onnx {

struct Source;

struct WriteOptions {
  OnnxOutput output;
  bool list_nodes = false;
  const Source* source = nullptr;  // If the model was read from ONNX.
  bool ran_every_pass = true;
};

// Nothing if it added errors to `diagnostics`: one for each kind of op that cannot be exported.
std::optional<Written> write_model(const Model& model, const Refusals& refusals, const WriteOptions& options,
                                   Diagnostics& diagnostics);

}  // namespace pdopt::onnx
