// The kinds of quantization that we do not read. They hold integers and scales in place of weights and say so only in
// passing, so that, read as plain models, they would answer wrongly.
#pragma once

#include "paddle/program.h"

namespace pdopt::paddle {

Diagnostic quantized_model(const std::string& evidence);

// Whether the op turns integer weights back into real ones.
bool is_dequantizer(const OpDesc& op);

Status refuse_quantized(const Program& program);

}  // namespace pdopt::paddle
