// Tells the files that come with Paddle models apart, by how they start.
#pragma once

#include "base/files.h"

namespace pdopt::paddle {

enum class FileKind : uint8_t {
  kPdmodel,
  kPir,  // Only as Paddle writes it, with "base_code" first. Parsing tells for certain.
  kOnnx,
  kOther,
  // Those that are mistaken for a model, with the one that explains most about a folder last.
  kParameters,
  kArchive,
  kCheckpoint,
  kSafetensors,
  kLite,
};

FileKind kind_of_content(std::string_view name, std::string_view start);
// Reads a few hundred bytes at most.
FileKind kind_of_file(const InputFiles& files, const std::string& name);

inline bool is_mistaken_for_model(FileKind kind) { return kind > FileKind::kOther; }
// What such a file is, and what to give instead.
Diagnostic explain_kind(FileKind kind);

// "a/b.json" gives "b.json".
std::string_view base_name(std::string_view name);
// "a/b.json" gives "a/b".
std::string stem_of(std::string_view name);
// macOS leaves "._name" and "__MACOSX/" beside real files.
bool is_litter(std::string_view name);

}  // namespace pdopt::paddle
