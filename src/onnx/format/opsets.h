// Which versions of ONNX are read and written, and what changed between them.
#pragma once

#include <cstdint>
#include <string_view>

namespace pdopt::onnx {

// The newest is the newest that ONNX Runtime Web runs.
inline constexpr int64_t kOldestReadOpset = 7;
inline constexpr int64_t kNewestReadOpset = 26;
inline constexpr int64_t kOldestWrittenOpset = 11;
inline constexpr int64_t kDefaultOpset = 17;

// The first version of the file format that has the opset, so that the oldest runtimes can load it.
int64_t lowest_ir_version(int64_t opset);

// Whether a standard node that is written for one opset is sure to mean the same in the other.
bool means_the_same(std::string_view op_type, int64_t from, int64_t to);

}  // namespace pdopt::onnx
