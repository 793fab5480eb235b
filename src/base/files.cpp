#include "base/files.h"

#include <algorithm>
#include <cctype>

namespace pdopt {
namespace {

Status refuse_stand_ins(std::string_view content) {
  std::string start(content.substr(0, 200));
  if (start.starts_with("\xEF\xBB\xBF")) start.erase(0, 3);
  start.erase(0, start.find_first_not_of(" \t\r\n"));
  for (char& letter : start) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (start.starts_with("version https://git-lfs")) {
    return error("lfs-pointer", "this is a Git LFS pointer, not the file itself", "Run `git lfs pull` to fetch it.");
  }
  if (start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml")) {
    return error("html-page", "this is an HTML page, not a model file",
                 "The download probably failed, or saved a page about the file. Download the raw file again.");
  }
  return kOk;
}

}  // namespace

Result<Bytes> InputFiles::read(const std::string& name, int64_t limit) const {
  const auto found = sizes.find(name);
  if (found == sizes.end()) return in_file(name, error("missing-file", "this file is missing"));
  if (found->second > limit) {
    return in_file(name, limit_exceeded(cat("it has ", found->second, " bytes; the limit is ", limit), limit));
  }
  Bytes bytes = TRY(read_start(name, found->second));
  if (const Status real = refuse_stand_ins(bytes.text()); !real) return in_file(name, real.problem());
  return bytes;
}

std::string folder_of(std::string_view name) { return std::string(name.substr(0, name.rfind('/') + 1)); }

int64_t OutputFile::size() const {
  int64_t total = 0;
  for (const Bytes& piece : pieces) total += static_cast<int64_t>(piece.size());
  return total;
}

Bytes OutputFile::joined() const {
  Bytes all = Bytes::to_be_filled(size());
  uint8_t* end = all.mutable_data();
  for (const Bytes& piece : pieces) end = std::copy_n(piece.data(), piece.size(), end);
  return all;
}

InputFiles as_input(OutputFiles files) {
  InputFiles input;
  for (const OutputFile& file : files) input.sizes[file.name] = file.size();
  input.read_start = [files = std::move(files)](const std::string& name, int64_t size) -> Result<Bytes> {
    return std::ranges::find(files, name, &OutputFile::name)->joined().slice(0, size);
  };
  return input;
}

}  // namespace pdopt
