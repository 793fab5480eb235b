// Parses a file without ever holding the whole of it. Fresh memory is the larger part of the time that opening a model
// takes, and protobuf would copy each weight twice on its way from the file to a tensor.
#pragma once

#include <map>

#include "base/files.h"
#include "onnx/format/schema.h"

namespace pdopt::from_onnx {

// The raw data of large initializers, which their messages then lack.
using SplitValues = std::map<const TensorProto*, Bytes>;

// False if the file is damaged.
Result<bool> parse_split(const InputFiles& files, const std::string& name, ModelProto& model, SplitValues& values);

}  // namespace pdopt::from_onnx
