// Paddle.js with its WebGL backend, as a target.
#pragma once

#include "paddlejs/read/reader.h"
#include "paddlejs/write/writer.h"
#include "passes/target.h"

namespace pdopt::paddlejs {

// `source` is the model's own file if that is a Paddle.js one. Without the weights, the
// output has to fit its chunks.
std::unique_ptr<Target> make_target(WriteOptions options, std::shared_ptr<const Source> source);

}  // namespace pdopt::paddlejs
