// The table of the WebGL backend's shaders: for each registered type, when it computes what Paddle does. It is derived
// from the published packages (core 2.2.0, backend 1.2.9), and the browser tests hold it to them.
#pragma once

#include <array>
#include <functional>

#include "paddlejs/runtime/canonical_attributes.h"
#include "paddlejs/runtime/faults.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {

// One op of a document, with the shapes around it. All its tensors have vars that fit a texture.
class Site {
 public:
  Site(const RuntimeOp& op, const Document& document, const MeantShapes& meant, CanonicalAttributes& canonical)
      : op(op), document(document), meant_(meant), canonical_(canonical) {}

  // Of the first tensor in a slot; "X" also finds "Input". Empty if there is none.
  Shape recorded(Word slot = "X") const;
  Shape padded(Word slot = "X") const { return with_leading_ones(recorded(slot), 4); }
  Shape meant(Word slot = "X") const;
  // Padded.
  Shape result(size_t index = 0) const;

  // Where the attribute, as Paddle counts it, is among the four padded axes of X.
  int64_t meant_axis(int64_t axis) const;
  // Where the runtime takes it to be: it counts in the recorded shape.
  int64_t runtime_axis(int64_t axis) const;
  const std::optional<Attributes>& canonical_attrs() const { return canonical_.of(op); }

  const RuntimeOp& op;
  const Document& document;

 private:
  const Name* tensor_in(Word slot) const;

  const MeantShapes& meant_;
  CanonicalAttributes& canonical_;
};

using Fault = std::optional<Diagnostic>;

[[gnu::cold]] Diagnostic refused(std::string_view why);
[[gnu::cold]] Diagnostic wrong(std::string_view why);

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
  Fault (*find_fault)(const Site& site);
  std::array<Quirk, 3> quirks{};
};

std::span<const Shader> shaders();
const Shader* find_shader(Word type);
// False for an op that the runtime does not have.
bool has_quirk(const RuntimeOp& op, Quirk quirk);

bool old_runtime_fuses(const FusedActivation& fused);

// The rules, by family.
Fault activation_fault(const Site& site);
Fault fused_fault(const Site& site);
Fault arithmetic_fault(const Site& site);
Fault matmul_fault(const Site& site);
Fault flattened_product_fault(const Site& site);
Fault convolution_fault(const Site& site);
Fault pool_fault(const Site& site);
Fault resize_fault(const Site& site);
Fault pad_fault(const Site& site);
Fault batch_norm_fault(const Site& site);
Fault softmax_fault(const Site& site);
Fault reduction_fault(const Site& site);
Fault arg_fault(const Site& site);
Fault concat_fault(const Site& site);
Fault split_fault(const Site& site);
Fault stack_fault(const Site& site);
Fault slice_fault(const Site& site);
Fault transpose_fault(const Site& site);
Fault squeeze_fault(const Site& site);

// Whether applying it twice gives what applying it once does.
bool is_idempotent(const FusedActivation& fused);
// Whether `reads_right` holds at the corners of `shape`, which has four dimensions, and at a spread of other positions.
bool holds_everywhere(const Shape& shape, const std::function<bool(const Position&)>& reads_right);
// Whether the runtime would paste this number into a shader as an integer where a float is needed.
bool lacks_decimal_point(const Attribute* number);

}  // namespace pdopt::paddlejs
