// A written model with float32 weights, as packing works on it. It may be one of several parts.
#pragma once

#include "packing/choose_widths.h"
#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Weights by name, as the source model had them packed. Those whose values are the same are not rounded twice.
using PackedWeights = std::multimap<std::string, StoredTensor>;

// Adds those of a model that is packed at this precision, so that errors do not pile up. `folder` holds its chunks.
Status add_packed_weights(const Document& document, const InputFiles& files, const std::string& folder, Width precision,
                          PackedWeights& weights);

int64_t size_in_chunks(const StoredTensor& stored);

class PlainModel {
 public:
  // `files` are model.json and its chunks. The meter knows weights by name, so each part needs a `prefix` of its own.
  static Result<PlainModel> of(const OutputFiles& files, const std::string& prefix = "");

  const std::vector<Tensor>& weights() const { return weights_; }
  // For the meter to read back: model.json, and one chunk with these values in place of weights().
  OutputFiles with_weights(std::span<const Tensor> values) const;
  std::vector<Weight> weights_to_narrow(const ErrorMeter& meter, const PackedWeights& already_packed) const;
  OutputFiles packed(std::span<const Weight> narrowed, Width precision, int64_t chunk_bytes) const;

 private:
  std::string prefix_;
  rapidjson::Document json_;
  Document document_;
  Bytes json_for_meter_;
  std::vector<Tensor> weights_;
};

}  // namespace pdopt::paddlejs
