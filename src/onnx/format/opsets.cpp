#include "onnx/format/opsets.h"

#include <algorithm>

#include "base/word.h"

namespace pdopt::onnx {

int64_t lowest_ir_version(int64_t opset) {
  constexpr int64_t kVersionOfOpset11 = 6;
  constexpr int64_t kFirstOfNextVersion[] = {12, 15, 19, 21, 23, 24, 25};
  return kVersionOfOpset11 + std::ranges::count_if(kFirstOfNextVersion, [&](int64_t first) { return opset >= first; });
}

bool means_the_same(std::string_view op_type, int64_t from, int64_t to) {
  struct Change {
    int64_t opset;
    Word types;  // Whose inputs, attributes or meaning changed with it.
  };
  // As far as the newest opset that can be asked for.
  static constexpr Change kChanges[] = {
      {9, "BatchNormalization Scan Upsample"},
      {10, "Dropout Slice TopK Upsample"},
      {11, "Clip Pad Resize Scatter"},
      {12, "Dropout"},
      {13, "Hardmax LogSoftmax ReduceSum Softmax Split Squeeze Unsqueeze"},
      {16, "RoiAlign"},
      {18,
       "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSumSquare "
       "Split"},
  };
  return from <= to && std::ranges::none_of(kChanges, [&](const Change& change) {
           return from < change.opset && change.opset <= to && is_one_of(op_type, change.types);
         });
}

}  // namespace pdopt::onnx
