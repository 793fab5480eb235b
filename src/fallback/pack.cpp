#include "fallback/pack.h"

#include <algorithm>

#include "base/limits.h"
#include "fallback/reader.h"
#include "paddlejs/pack/plain_model.h"

namespace pdopt::fallback {
namespace {

struct GpuPart {
  size_t index;
  paddlejs::PlainModel plain;
  size_t first_weight;  // Among those of all parts.

  template <typename T>
  std::span<const T> own(const std::vector<T>& all) const {
    return std::span(all).subspan(first_weight, plain.weights().size());
  }
};

Result<paddlejs::PackedWeights> packed_weights_of(const InputFiles& input, const std::string& file, Width precision) {
  paddlejs::PackedWeights weights;
  if (file.empty()) return weights;
  const rapidjson::Document json = TRY(parse_json(TRY(input.read(file, limits::kModelFileBytes)).text()));
  for (const StoredPart& part : TRY(read_manifest(json, file, input)).parts) {
    if (!part.is_on_gpu) continue;
    const paddlejs::Document document = TRY(paddlejs::parse_document(TRY(parse_json(part.content))));
    TRY(add_packed_weights(document, as_input(part.files()), "", precision, weights));
  }
  return weights;
}

}  // namespace

Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes, const InputFiles& input,
                        const std::string& source_file, Diagnostics& diagnostics) {
  Manifest manifest =
      TRY(read_manifest(TRY(parse_json(written.files.front().joined().text())), "model.json", as_input(written.files)));
  std::vector<GpuPart> parts;
  std::vector<Tensor> exact;
  int64_t cpu_bytes = 0;
  for (size_t index = 0; index < manifest.parts.size(); ++index) {
    const StoredPart& stored = manifest.parts[index];
    if (!stored.is_on_gpu) cpu_bytes += stored.weights.size();
    if (!stored.is_on_gpu || stored.weights.size() == 0) continue;
    parts.push_back({index, TRY(paddlejs::PlainModel::of(stored.files(), cat("part ", index, "/"))), exact.size()});
    std::ranges::copy(parts.back().plain.weights(), std::back_inserter(exact));
  }
  const auto read_back = [&](const std::vector<Tensor>& values) {
    Manifest changed = manifest;
    for (const GpuPart& part : parts) changed.parts[part.index].set_files(part.plain.with_weights(part.own(values)));
    return join_parts(changed);
  };
  ErrorMeter meter = TRY(ErrorMeter::of(read_back, exact, options.make_inputs, options.progress));
  const paddlejs::PackedWeights already_packed = TRY(packed_weights_of(input, source_file, options.precision));
  std::vector<Weight> weights;
  for (const GpuPart& part : parts)
    std::ranges::move(part.plain.weights_to_narrow(meter, already_packed), std::back_inserter(weights));
  PackReport report = TRY(choose_widths(weights, meter, options, paddlejs::size_in_chunks, diagnostics));
  report.float_bytes += cpu_bytes;
  report.bytes += cpu_bytes;

  for (const GpuPart& part : parts)
    manifest.parts[part.index].set_files(part.plain.packed(part.own(weights), options.precision, limits::kWeightBytes));
  written.files = write_manifest(manifest, chunk_bytes);
  written.summary.model_bytes = written.files.front().size();
  written.summary.weight_bytes = stored_bytes(weights, paddlejs::size_in_chunks) + cpu_bytes;
  return report;
}

}  // namespace pdopt::fallback
