// Paddle.js together with our own evaluator, as a target. `paddlejs-opt/run` runs what it writes.
#pragma once

#include "fallback/writer.h"
#include "passes/target.h"

namespace pdopt::fallback {

std::unique_ptr<Target> make_target(WriteOptions options);

}  // namespace pdopt::fallback
