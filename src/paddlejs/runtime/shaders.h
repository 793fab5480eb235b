// The table of the WebGL backend's shaders: for each registered type, when it computes what Paddle does. It is derived
// from the published packages (core 2.2.0, backend 1.2.9), and the browser tests hold it to them.
#pragma once

#include <array>

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Shaders of one family work alike, and so share the rule that finds their faults.
enum class ShaderFamily : uint8_t {
  kActivation,
  kArithmetic,
  kMatmul,
  kFlattenedProduct,
  kConvolution,
  kPool,
  kResize,
  kPad,
  kBatchNorm,
  kSoftmax,
  kReduction,
  kArg,
  kConcat,
  kSplit,
  kStack,
  kSlice,
  kTranspose,
  kSqueeze,
  kShuffle,
  kConnect,
  kBoxCoder,
  kPriorBox,
  kUncompilable,
  kPlain,
};

// What sets a shader apart from the rest of its family, or makes the runtime treat it differently.
enum class Quirk : uint8_t {
  kNone,

  // How the runtime hands it its inputs.
  kAwaitsWholeList,  // Others wait only for the first tensor of a slot.
  kBindsWholeList,   // Each tensor of a list takes a texture unit.
  kJoinsEveryInput,  // Even one in a slot that it does not know.
  kReadsNoValues,    // It needs only the shapes.

  // What it does with a weight, which decides how coarsely that can be rounded.
  kSumsProducts,
  kAddsOrMultiplies,

  // Within a family.
  kTransposed,          // A transposed convolution.
  kPacksChannels,       // Under webgl_pack_channel, the runtime may swap it for a packed form.
  kMergedWithBias,      // A convolution and an addition under one type.
  kAppendsPoolingType,  // The runtime adds `pooling_type` to a name that already has it.
  kDividesByWindow,     // An average that counts the padding.
  kClampsOperand,       // It stops at the edges of Y.
  kAddsBias,            // A matrix product with W and Bias.
  kSkipsLeadingOnes,    // It counts axes from the first that is not 1.
  kDropsAxes,           // Rather than adding them.
};

struct Shader {
  Word types;                   // Separated by spaces.
  std::string_view right_when;  // For docs/ops.md.
  ShaderFamily family;
  std::array<Quirk, 3> quirks{};
};

std::span<const Shader> shaders();
const Shader* find_shader(Word type);
// False for an op that the runtime does not have.
bool has_quirk(const RuntimeOp& op, Quirk quirk);

}  // namespace pdopt::paddlejs
