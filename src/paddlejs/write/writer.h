#pragma once

#include "ir/model.h"
#include "paddlejs/faults/faults.h"
#include "passes/rewriter.h"

namespace pdopt::paddlejs {

inline constexpr Pass kShareTextures{"share-textures",
                                     "Gives a result the texture of an earlier one that is no longer needed.", nullptr};

struct WriteOptions {
  int64_t chunk_bytes = int64_t{4096} * 1024;
  bool has_weights = true;
  // Keep the weights in the JSON.
  bool inline_weights = false;
  // Without weights: the order of the bytes in the chunks that the user has, and how many chunks there are.
  bool channels_last = false;
  int64_t existing_chunks = 0;
  AllowedOps allowed_ops;
  Runtime runtime = Runtime::kLast;
  std::vector<PostOp> post_ops;
  const Document* earlier_output = nullptr;  // The model's own file, if we wrote it.
  bool shares_textures = true;
  bool list_nodes = false;
};

// Writes a graph of legal ops as model.json and its chunks. If the runtime would refuse the result or get it wrong, it
// adds an error for every cause and writes nothing.
std::optional<Written> write_model(const Model& model, const WriteOptions& options, Diagnostics& diagnostics);

}  // namespace pdopt::paddlejs
