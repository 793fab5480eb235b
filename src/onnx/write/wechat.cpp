#include "onnx/write/wechat.h"

#include "base/strings.h"

namespace pdopt::onnx {
namespace {

// The list has the engine's own names, such as NMS, Permute and Pooling2D. These are ONNX's for them.
constexpr Word kListed =
    "ArgMax ArgMin AveragePool BatchNormalization Cast Concat Constant ConstantOfShape Conv ConvTranspose CumSum "
    "DepthToSpace Dropout Expand Flatten Gather GatherND Gemm GlobalAveragePool GlobalMaxPool GroupNormalization GRU "
    "Identity InstanceNormalization LayerNormalization LpNormalization LRN LSTM MatMul MaxPool NonMaxSuppression "
    "OneHot Pad Range Reshape Resize RNN ScatterND Shape Slice Softmax SpaceToDepth Split Squeeze Tile TopK Transpose "
    "Unsqueeze Where";

// Its entries Activation, Binary, Unary, Reduce and FakeQuantize each stand for a family. These are the usual members,
constexpr Word kUsualMembers =
    "Abs Add Ceil Clip Div Elu Equal Exp Floor Greater HardSigmoid HardSwish LeakyRelu Less Log Max Min Mul Neg Pow "
    "PRelu Reciprocal ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum Relu Sigmoid Sqrt Sub Tanh";

// and these the rarer ones.
constexpr Word kRareMembers =
    "Acos Acosh And Asin Asinh Atan Atanh Cos Cosh DequantizeLinear Erf GreaterOrEqual LessOrEqual Mod Not Or "
    "QuantizeLinear Round Selu Sign Sin Sinh Softplus Softsign Tan";

}  // namespace

bool wechat_has(std::string_view op_type) {
  return is_one_of(op_type, kListed) || is_one_of(op_type, kUsualMembers) || is_one_of(op_type, kRareMembers);
}

Diagnostics check_for_wechat(const Summary& written) {
  Diagnostics found;
  Names rare;
  for (const auto& [type, count] : written.op_counts) {
    if (is_one_of(type, kRareMembers)) rare.emplace_back(type);
    if (wechat_has(type)) continue;
    found.push_back(
        error("unsupported-op", cat("WeChat's inference has no ", type, ", and the file would have ", count))
            .with(remedy::cut_before())
            .with({"target", "write it for ONNX Runtime", "web"}));
    found.back().op = type;
  }
  if (rare.empty()) return found;
  found.push_back(warning("wechat-unconfirmed",
                          cat("WeChat's inference has ops of these kinds, but perhaps not these: ", rare),
                          "Look for them in WeChat's list of operators, or load the model on a phone.")
                      .noting("ops", rare));
  return found;
}

}  // namespace pdopt::onnx
