// Paddle.js feeds one image. A part that needs anything else gets all its inputs end to end in one, as float32.
#pragma once

#include "ops/builder.h"

namespace pdopt::fallback {

// Adds that one input to a part's graph, and gives the tensors of these types that it holds.
Values add_joined_input(Builder& builder, const Types& types);

// The reverse: the tensors end to end, and then zeros up to this shape.
Result<Value*> join_inputs(Builder& builder, const Values& inputs, const Shape& shape);

}  // namespace pdopt::fallback
