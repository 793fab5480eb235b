#include "driver/precision.h"

#include "driver/sample_inputs.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/pack/test_card.h"

namespace pdopt {
namespace {

using StoredByName = std::map<std::string, paddlejs::StoredTensor>;

// Packing a model again at its own precision keeps its encodings, so that errors do not pile up.
Result<StoredByName> weights_to_keep(const Request& request, const std::optional<paddlejs::Source>& source) {
  StoredByName weights;
  if (!source || !is_packed(source->document) || source->chunk_files.empty()) return weights;
  if (TRY(packing_of(source->document)).precision != request.precision) return weights;
  Diagnostics ignored;  // The reader has reported these.
  const std::vector<paddlejs::StoredTensor> stored = TRY(read_stored(
      request.files, folder_of(source->chunk_files.front()), request.read.every_chunk, source->document, ignored));
  size_t next = 0;
  for (const paddlejs::Var& var : source->document.vars()) {
    if (is_chunked(var)) weights[var.name.str()] = stored[next++];
  }
  return weights;
}

}  // namespace

Result<paddlejs::PackReport> apply_precision(const Request& request, const std::optional<paddlejs::Source>& source,
                                             Written& written, Diagnostics& diagnostics) {
  const auto make_inputs = [&](const Graph& graph) {
    Result<std::vector<Tensor>> inputs = sample_inputs(graph, request.sample);
    if (inputs && !request.sample) paddlejs::paint_test_card(inputs->front());
    return inputs;
  };
  return paddlejs::pack(written,
                        {.precision = request.precision,
                         .max_error = request.max_error,
                         .chunk_bytes = request.chunk_bytes,
                         .make_inputs = make_inputs,
                         .inputs_are_real = request.sample.has_value(),
                         .already_packed = TRY(weights_to_keep(request, source)),
                         .progress = [&](int64_t evaluations) { request.progress("precision", evaluations, 0); }},
                        diagnostics);
}

}  // namespace pdopt
