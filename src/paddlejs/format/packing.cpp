#include "paddlejs/format/packing.h"

#include "paddlejs/format/chunks.h"

namespace pdopt::paddlejs {
namespace {

constexpr int64_t kPackingVersion = 1;

// In place of the vars. The runtime throws when it adds its input to a string, and Chromium's message quotes it.
constexpr const char* kVarsStandIn = "packed weights: load this model with paddlejs-opt/loader";

std::optional<Encoding> parse_encoding(const Json& json, int64_t count) {
  const Ints numbers = as_ints(&json).value_or(Ints{});
  if (numbers.size() != 3) return std::nullopt;
  const int64_t bits = numbers[0];
  const int64_t rows = numbers[1];
  const int64_t columns = numbers[2];
  const bool is_bare = rows == 0 && columns == 0;
  const bool is_scaled = rows > 0 && columns > 0 && count > 0 && count % rows == 0 && count / rows % columns == 0;
  const bool is_valid = bits == 32 ? is_bare : (bits == 16 || bits == 8) && (is_bare || is_scaled);
  return is_valid ? std::optional(Encoding{static_cast<Width>(bits), rows, columns}) : std::nullopt;
}

Result<Packing> parse_packing(const Json& json, const Ints& counts) {
  const std::optional<int64_t> version = as_int(member(&json, "version"));
  if (version && version != kPackingVersion) {
    return error(
        "packing-version",
        cat("the weights are packed in version ", *version, " of the format; this is version ", kPackingVersion),
        "Update paddlejs-opt.");
  }
  const Diagnostic invalid = error("invalid-model", R"("packing" does not describe the model's weights)");
  const std::optional<Width> precision = width_named(as_string(member(&json, "precision")).value_or(""));
  const std::span<const Json> tensors = elements(member(&json, "tensors"));
  const int64_t chunks = as_int(member(&json, "chunks")).value_or(-1);
  if (!version || !precision || chunks < 0 || tensors.size() != counts.size()) return invalid;
  Packing packing{*precision, chunks};
  for (size_t i = 0; i < counts.size(); ++i) {
    const std::optional<Encoding> encoding = parse_encoding(tensors[i], counts[i]);
    if (!encoding) return invalid;
    packing.encodings.push_back(*encoding);
  }
  return packing;
}

}  // namespace

Result<Packing> packing_of(const Document& document) {
  Ints counts;
  for (const Var& var : document.vars()) {
    if (is_chunked(var)) counts.push_back(element_count(var.shape));
  }
  if (!is_packed(document)) {
    return Packing{Width::kFloat, document.chunk_count.value_or(0), std::vector<Encoding>(counts.size())};
  }
  JsonWriter text;
  text.value(*document.other_keys.find(kPackingKey));
  return parse_packing(TRY(parse_json(text.text())), counts);
}

Bytes packed_json(const Json& plain, const Packing& packing, const Stamp& stamp) {
  JsonWriter json;
  json.begin_object().key(kPackingKey).begin_object().field("version", kPackingVersion);
  json.field("precision", std::string(width_name(packing.precision))).field("chunks", packing.chunks);
  json.key("tensors").begin_array();
  for (const auto& [width, rows, columns] : packing.encodings) json.value(Ints{static_cast<int>(width), rows, columns});
  json.end_array().end_object().field("vars", kVarsStandIn);
  for (const auto& entry : plain.GetObject()) {
    const std::string_view key = as_string(&entry.name).value_or("");
    if (key == kStampKey.text()) {
      json.field(key, stamp);
    } else if (key != "chunkNum") {
      json.field(key == "vars" ? "packedVars" : key, entry.value);
    }
  }
  return Bytes::copy_of(json.end_object().text());
}

}  // namespace pdopt::paddlejs
