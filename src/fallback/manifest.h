// The files of a model in parts. docs/fallback.md describes them.
#pragma once

#include "base/json.h"
#include "ir/summary.h"

namespace pdopt::fallback {

inline constexpr Word kFallbackKey = "fallback";

struct StoredPart {
  bool is_on_gpu = false;
  std::string content;  // A Paddle.js model's JSON, or a graph as text.
  std::vector<NamedType> inputs;
  std::vector<NamedType> outputs;
  OutputFile weights;

  // For a part for the GPU: its model.json, and its one chunk if it has any weights.
  OutputFiles files() const;
  void set_files(OutputFiles files);
};

struct Output {
  Name name;
  Name tensor;  // What the parts call it.
};

struct Manifest {
  std::vector<NamedType> inputs;
  std::vector<Output> outputs;
  std::vector<StoredPart> parts;
  Attributes other_keys;
};

inline bool has_parts(const Json& json) { return member(&json, kFallbackKey); }

// Gives model.json and then its chunks.
OutputFiles write_manifest(const Manifest& manifest, int64_t chunk_bytes);
// `name` is the JSON file's, and the chunks are beside it.
Result<Manifest> read_manifest(const Json& json, const std::string& name, const InputFiles& files);

}  // namespace pdopt::fallback
