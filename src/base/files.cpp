#include "base/files.h"

#include <algorithm>
#include <cctype>

namespace pdopt {
namespace {

Status refuse_stand_ins(std::string_view content) {
  std::string start(content);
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

Status InputFiles::check(const std::string& name, int64_t limit) const {
  const auto found = sizes.find(name);
  if (found == sizes.end()) return in_file(name, error("missing-file", "this file is missing"));
  if (found->second > limit) {
    return in_file(name, limit_exceeded(cat("it has ", found->second, " bytes; the limit is ", limit), limit));
  }
  const Status real = refuse_stand_ins(TRY(read_part(name, 0, std::min<int64_t>(found->second, 200))).text());
  return real ? Status(kOk) : in_file(name, real.problem());
}

Result<Bytes> InputFiles::read(const std::string& name, int64_t limit) const {
  TRY(check(name, limit));
  return read_part(name, 0, sizes.at(name));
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
  input.read_part = [files = std::move(files)](const std::string& name, int64_t start, int64_t size) -> Result<Bytes> {
    Bytes part = Bytes::to_be_filled(size);
    int64_t piece_start = 0;
    for (const Bytes& piece : std::ranges::find(files, name, &OutputFile::name)->pieces) {
      const int64_t from = std::max(start, piece_start);
      const int64_t to = std::min(start + size, piece_start + std::ssize(piece));
      if (from < to) std::copy_n(piece.data() + (from - piece_start), to - from, part.mutable_data() + (from - start));
      piece_start += std::ssize(piece);
    }
    return part;
  };
  return input;
}

}  // namespace pdopt
