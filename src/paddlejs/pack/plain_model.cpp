#include "paddlejs/pack/plain_model.h"

#include <algorithm>

#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {
namespace {

WeightRole role_in(const RuntimeOp& op, const Slot& slot) {
  const bool is_product = has_quirk(op, Quirk::kSumsProducts);
  if (is_product && is_one_of(slot.name, "Filter W X Y")) return WeightRole::kFactor;
  return is_product || has_quirk(op, Quirk::kAddsOrMultiplies) ? WeightRole::kOperand : WeightRole::kOther;
}

bool holds(const StoredTensor& stored, const Tensor& weight) {
  const int64_t runs = std::max<int64_t>(stored.encoding.rows * stored.encoding.columns, 1);
  return weight.size() % runs == 0 && stored.encoding.bytes_for(weight.size()) == stored.bytes.size() &&
         expanded(stored, weight.shape()) == weight;
}

Bytes json_with_prefixed_weights(Document document, const std::string& prefix) {
  for (RuntimeOp& op : document.ops) {
    for (Slot& slot : op.inputs) {
      for (Name& name : slot.tensors) {
        if (const Var* var = document.find_var(name); var && var->data) name = cat(prefix, name);
      }
    }
  }
  for (Var& var : document.take_vars()) {
    if (var.data) var.name = cat(prefix, var.name);
    document.add_var(std::move(var));
  }
  document.chunk_count = 1;
  set_stamp(document.other_keys, {});
  return document_json(document);
}

}  // namespace

Status add_packed_weights(const Document& document, const InputFiles& files, const std::string& folder, Width precision,
                          PackedWeights& weights) {
  if (!is_packed(document) || TRY(packing_of(document)).precision != precision) return kOk;
  Diagnostics ignored;  // The reader has reported these.
  const std::vector<StoredTensor> stored = TRY(read_stored(files, folder, document, ignored));
  size_t next = 0;
  for (const Var& var : document.vars()) {
    if (is_chunked(var)) weights.emplace(var.name.str(), stored[next++]);
  }
  return kOk;
}

int64_t size_in_chunks(const StoredTensor& stored) { return static_cast<int64_t>(stored.bytes.size()); }

Result<PlainModel> PlainModel::of(const OutputFiles& files, const std::string& prefix) {
  PlainModel model;
  model.prefix_ = prefix;
  model.json_ = TRY(parse_json(files.front().joined().text()));
  model.document_ = TRY(parse_document(model.json_));
  Diagnostics ignored;
  TRY(read_chunks(as_input(files), "", model.document_, ignored));
  for (const Var& var : model.document_.vars()) {
    if (var.data) model.weights_.push_back(*var.data);
  }
  model.json_for_meter_ = json_with_prefixed_weights(model.document_, prefix);
  return model;
}

OutputFiles PlainModel::with_weights(std::span<const Tensor> values) const {
  OutputFile chunk{chunk_name("", 1), {}};
  for (const Tensor& each : values) chunk.pieces.push_back(each.bytes());
  return {{"model.json", {json_for_meter_}}, chunk};
}

std::vector<Weight> PlainModel::weights_to_narrow(const ErrorMeter& meter, const PackedWeights& already_packed) const {
  std::map<const Var*, Width> narrowest;
  for (const RuntimeOp& op : document_.ops) {
    const bool is_unseen = std::ranges::any_of(rendered_results(op), [&](Name name) { return meter.is_unseen(name); });
    for (const Slot& slot : op.inputs) {
      for (const Name name : slot.tensors) {
        const Var* var = document_.find_var(name);
        if (!var || !var->data) continue;
        Width& width = narrowest.try_emplace(var, Width::kInt8).first->second;
        width = std::max(width, narrowest_for(role_in(op, slot), var->data->size(), is_unseen));
      }
    }
  }
  std::vector<Weight> weights;
  for (const Var& var : document_.vars()) {
    if (!var.data) continue;
    const Width allowed = narrowest.try_emplace(&var, Width::kFloat).first->second;
    Weight& weight = weights.emplace_back(
        Weight{*var.data, meter.use_of(cat(prefix_, var.name), var.shape), allowed, {{}, var.data->bytes()}});
    const auto [first, last] = already_packed.equal_range(var.name.str());
    const auto before = std::find_if(first, last, [&](const auto& each) { return holds(each.second, weight.exact); });
    if (before == last) continue;
    weight.stored = before->second;
    weight.narrowest = Width::kFloat;
  }
  return weights;
}

OutputFiles PlainModel::packed(std::span<const Weight> narrowed, Width precision, int64_t chunk_bytes) const {
  Packing packing{precision};
  std::vector<Bytes> stream;
  for (const Weight& weight : narrowed) {
    packing.encodings.push_back(weight.stored.encoding);
    stream.push_back(weight.stored.bytes);
  }
  OutputFiles files = cut_into_chunks(stream, chunk_bytes);
  packing.chunks = std::ssize(files);
  Stamp stamp = stamp_in(document_.other_keys).value_or(Stamp());
  stamp.chunk_hashes = hashes_of(files);
  files.insert(files.begin(), {"model.json", {packed_json(json_, packing, stamp)}});
  return files;
}

}  // namespace pdopt::paddlejs
