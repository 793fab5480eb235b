// From an ONNX file and its external data to one message that holds all of its tensors.
#pragma once

#include "ir/model.h"
#include "onnx/format/schema.h"

namespace pdopt::from_onnx {

struct ParsedFile {
  ModelProto model;
  int64_t opset = 0;
  int64_t weight_bytes = 0;    // Of all tensors.
  int64_t external_bytes = 0;  // Of those that other files hold.
};

// Where weights are optional, an initializer whose file is missing is left external.
Result<ParsedFile> parse_file(const Bytes& bytes, const std::string& name, const InputFiles& files,
                              const ReadOptions& options);

inline bool is_external(const TensorProto& tensor) { return tensor.data_location() == TensorProto::EXTERNAL; }

}  // namespace pdopt::from_onnx
