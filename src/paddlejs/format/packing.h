// What the JSON of a packed model has that a plain one has not.
#pragma once

#include "packing/stored_tensor.h"
#include "paddlejs/format/document.h"
#include "paddlejs/format/stamp.h"

namespace pdopt::paddlejs {

inline constexpr Word kPackingKey = "packing";

struct Packing {
  Width precision = Width::kFloat;  // What was asked for. Some tensors may be wider.
  int64_t chunks = 0;
  std::vector<Encoding> encodings;  // Of the weights that are not inline, in order.
};

inline bool is_packed(const Document& document) { return document.other_keys.find(kPackingKey) != nullptr; }

// A plain model counts as packed in float32.
Result<Packing> packing_of(const Document& document);

// Adds `packing` to a plain model's JSON, and moves its vars to where the runtime's own loader cannot find them.
Bytes packed_json(const Json& plain, const Packing& packing, const Stamp& stamp);

}  // namespace pdopt::paddlejs
