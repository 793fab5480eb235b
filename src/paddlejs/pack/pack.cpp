#include "paddlejs/pack/pack.h"

#include <algorithm>

#include "base/limits.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {
namespace {

// Weights by name, as the source model had them packed. Those whose values are the same are not rounded twice.
using PackedWeights = std::map<std::string, StoredTensor>;

// Packing a model again at its own precision keeps its encodings, so that errors do not pile up.
Result<PackedWeights> weights_to_keep(const Source* source, const InputFiles& input, Width precision) {
  PackedWeights weights;
  if (!source || !is_packed(source->document) || source->chunk_files.empty()) return weights;
  if (TRY(packing_of(source->document)).precision != precision) return weights;
  Diagnostics ignored;  // The reader has reported these.
  const std::vector<StoredTensor> stored =
      TRY(read_stored(input, folder_of(source->chunk_files.front()), source->document, ignored));
  size_t next = 0;
  for (const Var& var : source->document.vars()) {
    if (is_chunked(var)) weights[var.name.str()] = stored[next++];
  }
  return weights;
}

WeightRole role_in(const RuntimeOp& op, const Slot& slot) {
  const bool is_product = has_quirk(op, Quirk::kSumsProducts);
  if (is_product && is_one_of(slot.name, "Filter W X Y")) return WeightRole::kFactor;
  return is_product || has_quirk(op, Quirk::kAddsOrMultiplies) ? WeightRole::kOperand : WeightRole::kOther;
}

int64_t size_in_chunks(const StoredTensor& stored) { return static_cast<int64_t>(stored.bytes.size()); }

bool holds(const StoredTensor& stored, const Tensor& weight) {
  const int64_t runs = std::max<int64_t>(stored.encoding.rows * stored.encoding.columns, 1);
  return weight.size() % runs == 0 && stored.encoding.bytes_for(weight.size()) == stored.bytes.size() &&
         expanded(stored, weight.shape()) == weight;
}

std::vector<Weight> list_weights(const Document& document, const ErrorMeter& meter,
                                 const PackedWeights& already_packed) {
  std::map<const Var*, Width> narrowest;
  for (const RuntimeOp& op : document.ops) {
    const bool is_unseen = std::ranges::any_of(rendered_results(op), [&](Name name) { return meter.is_unseen(name); });
    for (const Slot& slot : op.inputs) {
      for (const Name name : slot.tensors) {
        const Var* var = document.find_var(name);
        if (!var || !var->data) continue;
        Width& width = narrowest.try_emplace(var, Width::kInt8).first->second;
        width = std::max(width, narrowest_for(role_in(op, slot), var->data->size(), is_unseen));
      }
    }
  }
  std::vector<Weight> weights;
  for (const Var& var : document.vars()) {
    if (!var.data) continue;
    const Width allowed = narrowest.try_emplace(&var, Width::kFloat).first->second;
    Weight& weight =
        weights.emplace_back(Weight{*var.data, meter.use_of(var.name, var.shape), allowed, {{}, var.data->bytes()}});
    const auto before = already_packed.find(var.name.str());
    if (before == already_packed.end() || !holds(before->second, weight.exact)) continue;
    weight.stored = before->second;
    weight.narrowest = Width::kFloat;
  }
  return weights;
}

void write_packed(const Json& plain_json, Stamp stamp, const std::vector<Weight>& weights, Width precision,
                  int64_t chunk_bytes, Written& written) {
  Packing packing{precision};
  std::vector<Bytes> stream;
  for (const Weight& weight : weights) {
    packing.encodings.push_back(weight.stored.encoding);
    stream.push_back(weight.stored.bytes);
  }
  written.files = cut_into_chunks(stream, chunk_bytes);
  packing.chunks = std::ssize(written.files);
  stamp.chunk_hashes = hashes_of(written.files);
  written.files.insert(written.files.begin(), {"model.json", {packed_json(plain_json, packing, stamp)}});
  written.summary.model_bytes = written.files.front().size();
  written.summary.weight_bytes = stored_bytes(weights, size_in_chunks);
}

ReadBack reader_of(Document model) {
  model.chunk_count = 1;
  set_stamp(model.other_keys, {});
  return [model, json = document_json(model)](const std::vector<Tensor>& weights) mutable -> Result<Model> {
    size_t next = 0;
    for (Var& var : model.mutable_vars()) {
      if (var.data) var.data = weights[next++];
    }
    OutputFiles files = write_chunks(model, INT32_MAX);
    files.push_back({"model.json", {json}});
    Source source;
    Diagnostics ignored;
    return read_model(TRY(parse_json(json.text())), "model.json", as_input(std::move(files)), {}, source, ignored);
  };
}

}  // namespace

Result<PackReport> pack(Written& written, const PackOptions& options, int64_t chunk_bytes, const Source* source,
                        const InputFiles& input, Diagnostics& diagnostics) {
  const InputFiles files = as_input(written.files);
  const rapidjson::Document json = TRY(parse_json(TRY(files.read("model.json", limits::kModelFileBytes)).text()));
  Document document = TRY(parse_document(json));
  TRY(read_chunks(files, "", document, diagnostics));

  std::vector<Tensor> exact;
  for (const Var& var : document.vars()) {
    if (var.data) exact.push_back(*var.data);
  }
  ErrorMeter meter = TRY(ErrorMeter::of(reader_of(document), exact, options.make_inputs, options.progress));
  std::vector<Weight> weights = list_weights(document, meter, TRY(weights_to_keep(source, input, options.precision)));
  const PackReport report = TRY(choose_widths(weights, meter, options, size_in_chunks, diagnostics));
  diagnostics.push_back(info("needs-loader", "the runtime's own loader refuses packed weights",
                             "Use `new Runner(await loadModel(url))`, with loadModel from paddlejs-opt/loader."));
  write_packed(json, stamp_in(document.other_keys).value_or(Stamp()), weights, options.precision, chunk_bytes, written);
  return report;
}

}  // namespace pdopt::paddlejs
