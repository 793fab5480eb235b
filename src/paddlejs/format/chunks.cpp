#include "paddlejs/format/chunks.h"

#include <algorithm>

#include "base/limits.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/format/stamp.h"

namespace pdopt::paddlejs {
namespace {

constexpr int64_t kLargestStandIn = 1 << 20;

struct Extent {
  const Var* var;
  Encoding encoding;
  int64_t bytes;
};

// A packing that cannot be read counts as none here, and is refused when the weights are read.
std::vector<Extent> extents_of(const Document& document) {
  const Result<Packing> packing = packing_of(document);
  std::vector<Extent> extents;
  for (const Var& var : document.vars()) {
    if (!is_chunked(var)) continue;
    const Encoding encoding = packing ? packing->encodings[extents.size()] : Encoding{};
    extents.push_back({&var, encoding, encoding.bytes_for(element_count(var.shape))});
  }
  return extents;
}

// Hands out the chunks' bytes in order. Only a weight that lies across two chunks is copied. Each chunk is read when it
// is reached, so that it can be freed as soon as no weight is a view of it.
class ChunkStream {
 public:
  ChunkStream(const InputFiles& files, std::span<const std::string> names, std::span<const std::string> hashes)
      : files_(files), names_(names), hashes_(hashes) {}

  Result<Bytes> take(size_t size) {
    if (size > 0 && rest_.size() == 0) TRY(read_next());
    if (size <= rest_.size()) return cut_off(size);
    Bytes weight = Bytes::to_be_filled(size);
    for (size_t done = 0; done < size;) {
      if (rest_.size() == 0) TRY(read_next());
      const Bytes part = cut_off(std::min(size - done, rest_.size()));
      std::copy_n(part.data(), part.size(), weight.mutable_data() + done);
      done += part.size();
    }
    return weight;
  }

 private:
  Status read_next() {
    rest_ = TRY(read_chunk(files_, names_[next_], hashes_, next_));
    ++next_;
    return kOk;
  }

  Bytes cut_off(size_t size) { return std::exchange(rest_, rest_.slice(size, rest_.size() - size)).slice(0, size); }

  const InputFiles& files_;
  std::span<const std::string> names_;
  std::span<const std::string> hashes_;
  size_t next_ = 0;
  Bytes rest_;
};

// All chunks but the last are written with one size, and the last is no larger.
const std::string& first_short_chunk(const InputFiles& files, const std::vector<std::string>& names) {
  const auto size_of = [&](const std::string& name) { return files.sizes.at(name); };
  const int64_t usual = size_of(*std::ranges::max_element(names, {}, size_of));
  return *std::find_if(names.begin(), names.end() - 1, [&](const std::string& name) { return size_of(name) < usual; });
}

Diagnostic size_mismatch(const Document& document, const std::string& chunk, int64_t given) {
  const int64_t needed = chunked_bytes(document);
  std::string message = cat("the chunks hold ", given, " bytes, but the model's weights take ", needed);
  if (given > needed) {
    return in_file(chunk, error("weights-mismatch", cat(message, ": ", given - needed, " bytes are surplus"),
                                "The chunks belong to another model, or weights were removed from the JSON."));
  }
  int64_t end = 0;
  const std::vector<Extent> extents = extents_of(document);
  const Var* cut = std::ranges::find_if(extents, [&](const Extent& each) { return (end += each.bytes) > given; })->var;
  return in_file(chunk,
                 about_tensor(cut->name, error("weights-mismatch",
                                               cat(message, ": they are too short, and end inside ", quoted(cut->name)),
                                               "A download was cut short, or the chunks belong to another model.")));
}

}  // namespace

std::string chunk_name(const std::string& folder, int64_t number) { return cat(folder, "chunk_", number, ".dat"); }

std::vector<std::string> find_chunks(const InputFiles& files, const std::string& folder) {
  std::vector<std::string> names;
  for (int64_t number = files.has(chunk_name(folder, 0)) ? 0 : 1; files.has(chunk_name(folder, number)); ++number) {
    names.push_back(chunk_name(folder, number));
  }
  return names;
}

int64_t chunked_bytes(const Document& document) {
  int64_t total = 0;
  for (const Extent& extent : extents_of(document)) total += extent.bytes;
  return total;
}

Result<std::vector<StoredTensor>> read_stored(const InputFiles& files, const std::string& folder,
                                              const Document& document, Diagnostics& diagnostics) {
  const int64_t declared = TRY(packing_of(document)).chunks;
  const std::vector<Extent> extents = extents_of(document);
  int64_t in_memory = 0;
  for (const Extent& extent : extents) in_memory += byte_size({DType::kFloat32, extent.var->shape});
  if (in_memory > limits::kWeightBytes) {
    return limit_exceeded(cat("the weights take ", in_memory, " bytes; the limit is ", limits::kWeightBytes),
                          limits::kWeightBytes);
  }
  const int64_t needed = chunked_bytes(document);
  std::vector<std::string> names = find_chunks(files, folder);
  const int64_t first = files.has(chunk_name(folder, 0)) ? 0 : 1;
  if (!files.has_no_strays && declared > 0 && std::ssize(names) > declared) {
    // The runtime fetches chunk_1.dat to chunk_N.dat, and no other.
    for (const std::string& name : std::exchange(names, {})) {
      const bool fetched = name != chunk_name(folder, 0) && std::ssize(names) < declared;
      if (fetched) names.push_back(name);
      if (!fetched)
        diagnostics.push_back(in_file(name, warning("unused-file", cat("not read, as chunkNum is ", declared))));
    }
  }
  int64_t total = 0;
  for (const std::string& name : names) total += files.sizes.at(name);
  const std::vector<std::string> hashes = expected_hashes(document.other_keys, names.size());
  int64_t given = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    const int64_t size = files.sizes.at(name);
    // If they do not fit, its hash tells which one is at fault, and a small one may prove to be a failed download.
    if (total != needed && (size < kLargestStandIn || (!hashes.empty() && size <= needed)))
      TRY(read_chunk(files, name, names.size() > 1 ? hashes : std::span<const std::string>(), index));
    given += size;
    if (given > needed) return size_mismatch(document, name, given);
  }
  if (given < needed && (names.empty() || std::ssize(names) < declared)) {
    return in_file(chunk_name(folder, first + std::ssize(names)),
                   error("missing-file", "this file of weights is missing", "Put it beside the model's JSON.")
                       .with({"graphOnly", "work without the weights", true}));
  }
  if (given < needed) return size_mismatch(document, first_short_chunk(files, names), given);
  ChunkStream stream(files, names, hashes);
  std::vector<StoredTensor> stored;
  for (const Extent& extent : extents) stored.push_back({extent.encoding, TRY(stream.take(extent.bytes))});
  return stored;
}

Status read_chunks(const InputFiles& files, const std::string& folder, Document& document, Diagnostics& diagnostics) {
  const std::vector<StoredTensor> stored = TRY(read_stored(files, folder, document, diagnostics));
  size_t next = 0;
  for (Var& var : document.mutable_vars()) {
    if (is_chunked(var)) var.data = expanded(stored[next++], var.shape);
  }
  if (is_packed(document)) {
    diagnostics.push_back(info("packed-input", "the weights are packed: they are rounded, and need paddlejs-opt/loader",
                               "For exact weights, start from the original model."));
  }
  return kOk;
}

OutputFiles cut_into_chunks(const std::vector<Bytes>& weights, int64_t chunk_bytes) {
  OutputFiles chunks;
  size_t room = 0;
  for (const Bytes& bytes : weights) {
    for (size_t done = 0; done < bytes.size();) {
      if (room == 0) {
        chunks.push_back({chunk_name("", std::ssize(chunks) + 1), {}});
        room = chunk_bytes;
      }
      const size_t part = std::min(room, bytes.size() - done);
      chunks.back().pieces.push_back(bytes.slice(done, part));
      done += part;
      room -= part;
    }
  }
  return chunks;
}

OutputFiles write_chunks(const Document& document, int64_t chunk_bytes) {
  std::vector<Bytes> weights;
  for (const Var& var : document.vars()) {
    if (var.data) weights.push_back(var.data->bytes());
  }
  return cut_into_chunks(weights, chunk_bytes);
}

}  // namespace pdopt::paddlejs
