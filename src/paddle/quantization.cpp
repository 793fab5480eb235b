#include "paddle/quantization.h"

namespace pdopt::paddle {
namespace {

bool is_quantizer(Word type) {
  return is_one_of(
      type,
      "quantize dequantize requantize dequantize_abs_max dequantize_log weight_only_linear weight_dequantize calib");
}

// Paddle-Lite's optimizer and weight-only quantization leave no op of their own behind.
bool has_quantized_weights(const OpDesc& op) {
  return op.attrs.get_or("enable_int8", false) || op.attrs.find("quantize_weight_bits") ||
         op.attrs.get_or("quantization_type", std::string()).starts_with("post_weight");
}

}  // namespace

Diagnostic quantized_model(const std::string& evidence) {
  return error("quantized-model",
               cat("this model is quantized for one kind of device, which is not supported: ", evidence),
               "Use the model that it was made from: the float32 one, or the one that PaddleSlim quantized.");
}

bool is_dequantizer(const OpDesc& op) { return op.type == "dequantize_linear"; }

Status refuse_quantized(const Program& program) {
  for (const OpDesc& op : program.ops) {
    if (!is_quantizer(op.type) && !has_quantized_weights(op)) continue;
    Diagnostic problem = quantized_model(cat("it has ", is_quantizer(op.type) ? "the op " : "an integer ", op.type));
    problem.op = op.type;
    return problem;
  }
  return kOk;
}

}  // namespace pdopt::paddle
