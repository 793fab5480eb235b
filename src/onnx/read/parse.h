// From an ONNX file and its external data to one message that holds all of its tensors.
#pragma once

#include "ir/model.h"
#include "onnx/read/int8_weights.h"
#include "onnx/read/split_file.h"

namespace pdopt::from_onnx {

struct ParsedFile {
  ModelProto model;
  SplitValues split_values;
  std::vector<StoredInt8> int8_weights;
  int64_t opset = 0;
  int64_t weight_bytes = 0;    // Of all tensors.
  int64_t external_bytes = 0;  // Of those that other files hold.
};

// Where weights are optional, an initializer whose file is missing is left external.
Result<ParsedFile> parse_file(const Bytes& bytes, const std::string& name, const InputFiles& files,
                              const ReadOptions& options);
// The same for a model that will not be written as ONNX again. Its large initializers are in `split_values`.
Result<ParsedFile> parse_for_reading(const std::string& name, const InputFiles& files, const ReadOptions& options);

inline bool is_external(const TensorProto& tensor) { return tensor.data_location() == TensorProto::EXTERNAL; }

}  // namespace pdopt::from_onnx
