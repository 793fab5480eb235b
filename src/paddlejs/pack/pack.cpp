#include "paddlejs/pack/pack.h"

#include "paddlejs/pack/plain_model.h"

namespace pdopt::paddlejs {

Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes, const Source* source,
                        const InputFiles& input, Diagnostics& diagnostics) {
  const PlainModel plain = TRY(PlainModel::of(written.files));
  const auto read_back = [&](const std::vector<Tensor>& values) -> Result<Model> {
    const OutputFiles files = plain.with_weights(values);
    Source unused;
    Diagnostics ignored;
    return read_model(TRY(parse_json(files.front().joined().text())), "model.json", as_input(files), {}, unused,
                      ignored);
  };
  ErrorMeter meter = TRY(ErrorMeter::of(read_back, plain.weights(), options.make_inputs, options.progress));
  PackedWeights already_packed;
  if (source && !source->chunk_files.empty())
    TRY(add_packed_weights(source->document, input, folder_of(source->chunk_files.front()), options.precision,
                           already_packed));
  std::vector<Weight> weights = plain.weights_to_narrow(meter, already_packed);
  const PackReport report = TRY(choose_widths(weights, meter, options, size_in_chunks, diagnostics));
  diagnostics.push_back(info("needs-loader", "the runtime's own loader refuses packed weights",
                             "Use `new Runner(await loadModel(url))`, with loadModel from paddlejs-opt/loader."));
  written.files = plain.packed(weights, options.precision, chunk_bytes);
  written.summary.model_bytes = written.files.front().size();
  written.summary.weight_bytes = stored_bytes(weights, size_in_chunks);
  return report;
}

}  // namespace pdopt::paddlejs
