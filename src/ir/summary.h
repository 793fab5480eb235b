// A model as its files have it, for the two columns of a report and for `inspect`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "ir/graph.h"

namespace pdopt {

class JsonWriter;

struct NamedType {
  Name name;
  TensorType type;

  bool operator==(const NamedType&) const = default;
};

// As a list of {name, dtype, shape}, with -1 for an open size.
void write_tensors(JsonWriter& json, std::string_view key, const std::vector<NamedType>& tensors);

// What became of an op of the source file.
struct Fate {
  enum class Kind : uint8_t { kKept, kRemoved, kFolded, kFused };

  Kind kind = Kind::kKept;
  // The pass that did it, or that first gave a kept op another form. Empty if it was the reader or the writer.
  std::string_view pass;
  Origin into = kNoOrigin;  // The kept op that a fused one is now part of.
};

// An op, for drawing. It is linked to others by the names of its tensors.
struct Node {
  Word type;
  std::vector<NamedType> inputs;
  std::vector<NamedType> outputs;
  Attributes attrs;
  Origin origin = kNoOrigin;  // For an op that was written.
  std::optional<Fate> fate;   // For an op that was read.
};

struct Summary {
  std::string format;                        // "paddlejs", "pdmodel", "pir" or "onnx".
  std::string file;                          // Of a model that was read: its own file, as the user named it.
  std::map<std::string, int64_t> op_counts;  // Without feeds and fetches.
  int64_t model_bytes = 0;
  int64_t weight_bytes = 0;
  std::optional<int64_t> gpu_bytes;  // Of the ops' results, in the Paddle.js runtime.
  std::vector<NamedType> inputs;
  std::vector<NamedType> outputs;
  std::vector<Node> nodes;  // Only on request.
};

// Fills in `inputs` and `outputs`.
void describe_interface(const Graph& graph, Summary& summary);

// What a writer gives.
struct Written {
  OutputFiles files;
  Summary summary;
  std::map<std::string_view, int64_t> rewrites;  // By the name of a pass that the writer runs itself.
  bool is_unchanged = false;                     // The file is the input itself, which the passes could not improve on.
};

}  // namespace pdopt
