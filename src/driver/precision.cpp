#include "driver/precision.h"

#include "driver/lean.h"
#include "onnx/pack/pack.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// Packing a model again at its own precision keeps its encodings, so that errors do not pile up.
Result<paddlejs::PackedWeights> weights_to_keep(const Request& request, const std::optional<paddlejs::Source>& source) {
  paddlejs::PackedWeights weights;
  if (!source || !is_packed(source->document) || source->chunk_files.empty()) return weights;
  if (TRY(packing_of(source->document)).precision != request.precision) return weights;
  Diagnostics ignored;  // The reader has reported these.
  const std::vector<StoredTensor> stored = TRY(read_stored(request.files, folder_of(source->chunk_files.front()),
                                                           request.read.every_chunk, source->document, ignored));
  size_t next = 0;
  for (const paddlejs::Var& var : source->document.vars()) {
    if (is_chunked(var)) weights[var.name.str()] = stored[next++];
  }
  return weights;
}

}  // namespace

Result<PackReport> apply_precision(const Request& request, const std::optional<paddlejs::Source>& source,
                                   Written& written, Diagnostics& diagnostics) {
  std::vector<std::string> input_names;
  const auto make_inputs = [&](const Graph& graph) -> Result<std::vector<std::vector<Tensor>>> {
    // The first also tells how each weight is used, so it holds a little of everything.
    const auto pictures = {Picture::kMixed, Picture::kPrint, Picture::kEdges, Picture::kPhoto};
    std::vector<std::vector<Tensor>> inputs;
    for (const TestInput& input : TRY(test_inputs(graph, request.samples, pictures))) {
      input_names.push_back(input.name);
      inputs.push_back(input.tensors);
    }
    return inputs;
  };
  const PackOptions options{.precision = request.precision,
                            .max_error = request.max_error,
                            .make_inputs = make_inputs,
                            .inputs_are_real = !request.samples.empty(),
                            .progress = [&](int64_t evaluations) { request.progress("precision", evaluations, 0); }};
  PackReport report = TRY(
      !kIsLean && written.summary.format == "onnx"
          ? onnx::pack(written, options, diagnostics)
          : paddlejs::pack(written, options, request.chunk_bytes, TRY(weights_to_keep(request, source)), diagnostics));
  if (!input_names.empty()) report.worst_input = input_names[report.errors.worst_input];
  return report;
}

}  // namespace pdopt
