// What the rules for faults see of an op, and the rules themselves.
#pragma once

#include <functional>

#include "paddlejs/faults/faults.h"
#include "paddlejs/runtime/canonical_attributes.h"
#include "paddlejs/runtime/shaders.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {

// One op of a document, with the shapes around it. All its tensors have vars that fit a texture.
class Site {
 public:
  Site(const RuntimeOp& op, const Document& document, const MeantShapes& meant, CanonicalAttributes& canonical)
      : op(op), document(document), meant_(meant), canonical_(canonical) {}

  // Of the first tensor in a slot; "X" also finds "Input". Empty if there is none.
  Shape recorded(SlotName slot = "X") const;
  Shape padded(SlotName slot = "X") const { return with_leading_ones(recorded(slot), 4); }
  Shape meant(SlotName slot = "X") const;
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
  const Name* tensor_in(SlotName slot) const;

  const MeantShapes& meant_;
  CanonicalAttributes& canonical_;
};

using Fault = std::optional<Diagnostic>;

[[gnu::cold]] Diagnostic refused(std::string_view why);
[[gnu::cold]] Diagnostic wrong(std::string_view why);

bool old_runtime_fuses(const FusedActivation& fused);

// Applies the rule of the family.
Fault shader_fault(ShaderFamily family, const Site& site);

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
