#include "onnx/format/seal.h"

#include "base/checksum.h"

namespace pdopt::onnx {
namespace {

constexpr const char* kChecksumEntry = "paddlejs-opt.checksum";

// Messages that follow one another are read as one.
std::string seal_for(std::span<const Bytes> content) {
  ModelProto tail;
  set_entry(*tail.mutable_metadata_props(), kChecksumEntry, checksum_of(content));
  return tail.SerializeAsString();
}

}  // namespace

void seal(OutputFile& file) { file.pieces.push_back(Bytes::copy_of(seal_for(file.pieces))); }

bool has_true_seal(const Bytes& file) {
  const size_t seal_size = seal_for({}).size();
  if (file.size() < seal_size) return false;
  const Bytes content = file.slice(0, file.size() - seal_size);
  return file.text().ends_with(seal_for({&content, 1}));
}

bool remove_seal(ModelProto& model) { return remove_entry(*model.mutable_metadata_props(), kChecksumEntry); }

}  // namespace pdopt::onnx
