// The ONNX nodes that wx.createInferenceSession takes, by WeChat's list of operators:
// https://developers.weixin.qq.com/miniprogram/dev/framework/open-ability/inference/supports.html
#pragma once

#include "base/diagnostic.h"
#include "ir/summary.h"

namespace pdopt::onnx {

bool wechat_has(std::string_view op_type);

// An error for each type of node that is not on the list, and a warning of those that may not be.
Diagnostics check_for_wechat(const Summary& written);

}  // namespace pdopt::onnx
