#include "onnx/write/webgpu.h"

namespace pdopt::onnx {

Diagnostics find_webgpu_fallbacks(const Summary& written) {
  // The standard ones on its list of operators. A test holds this to that list. Identity costs nothing.
  constexpr Word kOnGpu =
      "Abs Acos Acosh Add ArgMax ArgMin Asin Asinh Atan Atanh AveragePool BatchNormalization Cast Ceil Clip Concat "
      "Conv ConvTranspose Cos Cosh CumSum DFT DepthToSpace DequantizeLinear Div Einsum Elu Equal Erf Exp Expand "
      "Flatten Floor Gather GatherElements GatherND Gelu Gemm GlobalAveragePool GlobalMaxPool Greater "
      "GreaterOrEqual GridSample HardSigmoid HardSwish Identity If InstanceNormalization LayerNormalization "
      "LeakyRelu Less LessOrEqual Log MatMul MaxPool MemcpyFromHost MemcpyToHost Mul Neg Not Pad Pow Range "
      "Reciprocal ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
      "ReduceSum ReduceSumSquare Relu Reshape Resize ScatterND Shape Sigmoid SimplifiedLayerNormalization Sin Sinh "
      "Slice Softmax Split Sqrt Squeeze Sub Tan Tanh ThresholdedRelu Tile Transpose Unsqueeze Where";
  Names types;
  for (const auto& [type, count] : written.op_counts) {
    if (!is_one_of(type, kOnGpu)) types.emplace_back(type);
  }
  if (types.empty()) return {};
  return {info("webgpu-fallback", cat("under ONNX Runtime Web's WebGPU provider, these nodes run on the CPU: ", types),
               "The answers are the same. Each switch between the two costs a copy.")
              .noting("ops", types)};
}

}  // namespace pdopt::onnx
