// The top-level key that marks our own output.
#pragma once

#include "base/files.h"
#include "ir/attributes.h"

namespace pdopt::paddlejs {

inline constexpr Word kStampKey = "optimizer";

struct Stamp {
  std::optional<std::vector<std::string>> chunk_hashes;
  bool is_resizable = false;
  bool is_safe_in_half_floats = false;

  void write_to(JsonWriter& json) const;
};

// Nothing for another tool's file. Files that have only our name there give an empty stamp.
std::optional<Stamp> stamp_in(const Attributes& top_level_keys);
void set_stamp(Attributes& top_level_keys, const Stamp& stamp);

std::vector<std::string> hashes_of(const OutputFiles& chunks);

// The hashes that the model's chunks must have. None if the file has none, or if the weights have since been cut into
// another number of chunks.
std::vector<std::string> expected_hashes(const Attributes& top_level_keys, size_t chunks);
// Reads the chunk with this index, and refuses it if it has not the hash that is expected.
Result<Bytes> read_chunk(const InputFiles& files, const std::string& name, std::span<const std::string> hashes,
                         size_t index);

}  // namespace pdopt::paddlejs
