// Which forms of an op the runtime's shaders compute as Paddle does. Lowering aims at these, and the writer spells
// them.
#pragma once

#include "ir/graph.h"
#include "ops/geometry.h"

namespace pdopt::paddlejs {

// A reshape that only adds or drops leading ones, which the runtime does to every shape anyway.
bool is_free_reshape(const Op& op);

// A tensor of the op that is too large for any texture, or too long to be picked position by position. Such an op is
// not lowered, which could take gigabytes, and is refused.
const Value* oversized_tensor(const Op& op);

// How to record the second operand of an elementwise op so that its shader repeats it correctly.
struct OperandSpelling {
  Shape shape;
  int64_t axis;
};
// Both shapes have four dimensions. Nothing if there is no such way.
std::optional<OperandSpelling> operand_spelling(OpType type, const Shape& x, const Shape& y);

// What an average pool divides by, if it is one of the two things that the runtime can.
enum class Divisor : uint8_t { kRealValues, kWholeWindow };
std::optional<Divisor> average_divisor(const Op& pool);

// GPUs divide either exactly or by multiplying with the reciprocal, which can move a nearest pixel.
enum class Rounding : uint8_t { kExact, kAnyGpu };
// Whether the shader, which works from the two sizes alone, samples where Paddle does.
bool resizes_alike(OpType type, const Attributes& attrs, const Shape& from, const Shape& to, Rounding rounding);

bool computes_prior_boxes(const Attributes& attrs);

// Whether some shader acts on an attribute of this name, or pastes it into its source.
bool reaches_shaders(Word attribute);

// A number as the runtime must be given it. The runtime pastes JavaScript's spelling into the shader, where a large
// whole number overflows as an integer, and where some places need a decimal point; those numbers become text.
Attribute shader_number(double value, bool needs_point = false);

// Whether the inputs and all results fit a texture.
bool fits_textures(const Graph& graph);

}  // namespace pdopt::paddlejs
