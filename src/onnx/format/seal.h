// A file that we write ends in one more entry of its metadata: the checksum of all the bytes before it. Any tool that
// saves the file again keeps the entry but makes it untrue, which is how an edit is noticed.
#pragma once

#include "base/files.h"
#include "onnx/format/schema.h"

namespace pdopt::onnx {

void seal(OutputFile& file);
bool has_true_seal(const Bytes& file);
// Says whether there was one.
bool remove_seal(ModelProto& model);

}  // namespace pdopt::onnx
