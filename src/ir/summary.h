// A model as its files have it, for the two columns of a report and for `inspect`.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/files.h"
#include "ir/graph.h"

namespace pdopt {

struct NamedType {
  Name name;
  TensorType type;
};

// An op, for drawing. It is linked to others by the names of its tensors.
struct Node {
  Word type;
  std::vector<NamedType> inputs;
  std::vector<NamedType> outputs;
  Attributes attrs;
};

struct Summary {
  std::string format;                        // "paddlejs", "pdmodel", "pir" or "onnx".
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
};

}  // namespace pdopt
