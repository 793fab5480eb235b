// How bytes enter and leave the core, which has no file system.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/diagnostic.h"

namespace pdopt {

// The files that the user gave, by name. A name may hold folders, separated by "/". Files are read on demand, as a
// model's folder often holds large files that are no part of it.
struct InputFiles {
  std::map<std::string, int64_t, std::less<>> sizes;
  // Gives `size` bytes of a file from `start` on, in a new buffer.
  std::function<Result<Bytes>(const std::string& name, int64_t start, int64_t size)> read_part;
  // The user listed the weights one by one, so none of them is a stray file.
  bool has_no_strays = false;

  bool has(std::string_view name) const { return sizes.contains(name); }
  // Refuses files over `limit` bytes, and what a failed download leaves in a file's place.
  Status check(const std::string& name, int64_t limit) const;
  // The whole file, if it passes that check.
  Result<Bytes> read(const std::string& name, int64_t limit) const;
};

// "a/b.json" gives "a/"; "b.json" gives "".
std::string folder_of(std::string_view name);

// A file's bytes stay in pieces, so that weights are not copied just to be joined.
struct OutputFile {
  std::string name;
  std::vector<Bytes> pieces;

  int64_t size() const;
  Bytes joined() const;
};

using OutputFiles = std::vector<OutputFile>;

// For reading back what was just written.
InputFiles as_input(OutputFiles files);

}  // namespace pdopt
