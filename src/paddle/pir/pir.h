// The JSON format of Paddle 3.
#pragma once

#include "base/json.h"
#include "paddle/program.h"

namespace pdopt::paddle {

bool is_pir(const Json& json);

// PIR numbers its values. A tensor is named as its parameter, input or output, or else as "conv2d.147".
Result<Program> parse_pir(const Json& json);

}  // namespace pdopt::paddle
