#include "fallback/manifest.h"

#include <algorithm>

#include "base/limits.h"
#include "ir/attribute_json.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/stamp.h"

namespace pdopt::fallback {
namespace {

constexpr int64_t kFallbackVersion = 1;

// In place of the vars. The runtime throws when it adds its input to a string, and Chromium's message quotes it.
constexpr const char* kVarsStandIn = "parts of this model run on the CPU: open it with openModel of paddlejs-opt/run";

Diagnostic malformed() { return error("invalid-model", R"("fallback" does not describe the model's parts)"); }

Result<std::vector<NamedType>> parse_tensors(const Json* list) {
  std::vector<NamedType> tensors;
  for (const Json& tensor : elements(list)) {
    const std::optional<std::string_view> name = as_string(member(&tensor, "name"));
    const std::optional<DType> dtype = dtype_named(as_string(member(&tensor, "dtype")).value_or(""));
    const std::optional<Ints> shape = as_ints(member(&tensor, "shape"));
    const auto is_size = [](int64_t size) { return size >= kUnknown; };
    if (!name || !dtype || !shape || !std::ranges::all_of(*shape, is_size)) return malformed();
    TRY(check_shape_limits(*shape));
    tensors.push_back({*name, {*dtype, *shape}});
  }
  return tensors;
}

Result<Bytes> read_weights(const Json* fallback, const Attributes& other_keys, const std::string& folder,
                           const InputFiles& files) {
  const int64_t needed = as_int(member(fallback, "bytes")).value_or(-1);
  const int64_t declared = as_int(member(fallback, "chunks")).value_or(-1);
  if (needed < 0 || declared < 0) return malformed();
  if (needed > limits::kWeightBytes) {
    return limit_exceeded(cat("the weights take ", needed, " bytes; the limit is ", limits::kWeightBytes),
                          limits::kWeightBytes);
  }
  const std::vector<std::string> hashes = paddlejs::expected_hashes(other_keys, declared);
  OutputFile all;
  for (int64_t number = 1, given = 0; given < needed && number <= declared; ++number) {
    const std::string name = paddlejs::chunk_name(folder, number);
    if (!files.has(name))
      return in_file(name, error("missing-file", "this file of weights is missing", "Put it beside the model's JSON."));
    all.pieces.push_back(TRY(paddlejs::read_chunk(files, name, hashes, number - 1)));
    given += static_cast<int64_t>(all.pieces.back().size());
  }
  if (all.size() == needed) return all.pieces.size() == 1 ? all.pieces.front() : all.joined();
  return error("weights-mismatch", cat("the chunks hold ", all.size(), " bytes, but the model's weights take ", needed),
               "A download was cut short, or the chunks belong to another model.");
}

Result<StoredPart> parse_part(const Json& json, Bytes& weights) {
  const Json* model = member(&json, "model");
  const std::optional<std::string_view> graph = as_string(member(&json, "graph"));
  const int64_t bytes = as_int(member(&json, "bytes")).value_or(-1);
  if ((!model && !graph) || bytes < 0 || bytes > static_cast<int64_t>(weights.size())) return malformed();
  StoredPart part{.is_on_gpu = model != nullptr,
                  .content = std::string(model ? JsonWriter().value(*model).text() : *graph),
                  .inputs = TRY(parse_tensors(member(&json, "inputs"))),
                  .outputs = TRY(parse_tensors(member(&json, "outputs"))),
                  .weights = {"chunk_1.dat", {weights.slice(0, bytes)}}};
  weights = weights.slice(bytes, weights.size() - bytes);
  return part;
}

}  // namespace

OutputFiles StoredPart::files() const {
  OutputFiles all{{"model.json", {Bytes::copy_of(content)}}};
  if (weights.size() > 0) all.push_back(weights);
  return all;
}

void StoredPart::set_files(OutputFiles files) {
  files.resize(2);
  content = files[0].joined().text();
  weights = std::move(files[1]);
}

OutputFiles write_manifest(const Manifest& manifest, int64_t chunk_bytes) {
  OutputFile weights;
  for (const StoredPart& part : manifest.parts) std::ranges::copy(part.weights.pieces, back_inserter(weights.pieces));
  OutputFiles files = paddlejs::cut_into_chunks(weights.pieces, chunk_bytes);
  Attributes other_keys = manifest.other_keys;
  paddlejs::set_stamp(other_keys, {paddlejs::hashes_of(files)});

  JsonWriter json;
  json.begin_object().field("vars", kVarsStandIn).fields(other_keys).key(kFallbackKey).begin_object();
  json.field("version", kFallbackVersion).field("chunks", files.size()).field("bytes", weights.size());
  write_tensors(json, "inputs", manifest.inputs);
  json.key("outputs").begin_array();
  for (const auto& [name, tensor] : manifest.outputs) json.value(Attributes{{"name", name}, {"tensor", tensor}});
  json.end_array().key("parts").begin_array();
  for (const StoredPart& part : manifest.parts) {
    json.begin_object().field("bytes", part.weights.size());
    write_tensors(json, "inputs", part.inputs);
    write_tensors(json, "outputs", part.outputs);
    (part.is_on_gpu ? json.field("model", RawJson{part.content}) : json.field("graph", part.content)).end_object();
  }
  json.end_array().end_object().end_object();
  files.insert(files.begin(), {"model.json", {Bytes::copy_of(json.text())}});
  return files;
}

Result<Manifest> read_manifest(const Json& json, const std::string& name, const InputFiles& files) {
  const Json* fallback = member(&json, kFallbackKey);
  const std::optional<int64_t> version = as_int(member(fallback, "version"));
  if (!version) return malformed();
  if (version != kFallbackVersion) {
    return error("fallback-version",
                 cat("the parts are in version ", *version, " of the format; this is version ", kFallbackVersion),
                 "Update paddlejs-opt.");
  }
  Manifest manifest{.inputs = TRY(parse_tensors(member(fallback, "inputs")))};
  for (const Json& output : elements(member(fallback, "outputs"))) {
    manifest.outputs.push_back(
        {as_string(member(&output, "name")).value_or(""), as_string(member(&output, "tensor")).value_or("")});
  }
  manifest.other_keys =
      TRY(to_attributes(&json, [](std::string_view key, const Json&) { return is_one_of(key, "vars fallback"); }));
  Bytes weights = TRY(read_weights(fallback, manifest.other_keys, folder_of(name), files));
  for (const Json& part : elements(member(fallback, "parts"))) manifest.parts.push_back(TRY(parse_part(part, weights)));
  if (weights.size() > 0 || manifest.outputs.empty()) return malformed();
  return manifest;
}

}  // namespace pdopt::fallback
