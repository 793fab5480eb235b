#include "paddlejs/format/stamp.h"

#include "base/checksum.h"
#include "base/json.h"
#include "base/limits.h"

namespace pdopt::paddlejs {

void Stamp::write_to(JsonWriter& json) const {
  json.begin_object().field("name", "paddlejs-opt");
  if (chunk_hashes) json.field("chunkHashes", *chunk_hashes);
  if (is_resizable) json.field("resizable", true);
  if (is_safe_in_half_floats) json.field("halfFloatsSafe", true);
  json.end_object();
}

std::optional<Stamp> stamp_in(const Attributes& top_level_keys) {
  const Attribute* stored = top_level_keys.find(kStampKey);
  if (!stored) return std::nullopt;
  const Result<rapidjson::Document> json = parse_json(JsonWriter().value(*stored).text());
  const auto field = [&](std::string_view key) { return member(json ? &*json : nullptr, key); };
  Stamp stamp{.is_resizable = is_truthy(field("resizable")),
              .is_safe_in_half_floats = is_truthy(field("halfFloatsSafe"))};
  if (const Json* hashes = field("chunkHashes")) {
    stamp.chunk_hashes.emplace();
    for (const Json& hash : elements(hashes)) stamp.chunk_hashes->emplace_back(as_string(&hash).value_or(""));
  }
  return stamp;
}

void set_stamp(Attributes& top_level_keys, const Stamp& stamp) {
  top_level_keys.set(kStampKey, JsonWriter().value(stamp).raw());
}

std::vector<std::string> hashes_of(const OutputFiles& chunks) {
  std::vector<std::string> hashes;
  for (const OutputFile& chunk : chunks) hashes.push_back(checksum_of(chunk.pieces));
  return hashes;
}

std::vector<std::string> expected_hashes(const Attributes& top_level_keys, size_t chunks) {
  std::vector<std::string> hashes =
      stamp_in(top_level_keys).value_or(Stamp()).chunk_hashes.value_or(std::vector<std::string>());
  if (hashes.size() != chunks) hashes.clear();
  return hashes;
}

Result<Bytes> read_chunk(const InputFiles& files, const std::string& name, std::span<const std::string> hashes,
                         size_t index) {
  Bytes bytes = TRY(files.read(name, limits::kWeightBytes));
  if (index >= hashes.size()) return bytes;
  const std::string hash = checksum_of(bytes);
  if (hash == hashes[index]) return bytes;
  return in_file(name, error("weights-mismatch",
                             cat("this is not the chunk that was written with the model: its hash is ", hash,
                                 ", and not ", quoted(hashes[index])),
                             "It was cut short or changed, or comes from another conversion. Use the model's JSON "
                             "with the chunks that were written beside it."));
}

}  // namespace pdopt::paddlejs
