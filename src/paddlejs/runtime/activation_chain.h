// The activations that run inside one op's shader.
#pragma once

#include "paddlejs/format/document.h"
#include "paddlejs/runtime/runtime.h"

namespace pdopt::paddlejs {

// The runtime's name for an activation, and its attributes. Nothing if the op is not one that can be fused.
std::optional<FusedActivation> as_fused(const Op& op);

// Whether the activation exists only in fused form, and so needs an idle op to carry it.
bool needs_carrier(const Op& op);

class ActivationChain {
 public:
  ActivationChain(const Op& host, Runtime runtime);

  // False, with nothing changed, if the shader cannot take this op next.
  bool try_append(const Op& op);
  void write_to(RuntimeOp& op) const;

 private:
  bool try_builtin(OpType type, const FusedActivation& activation);

  // An activation's shader already has that activation's function, and cannot define it again.
  OpType host_function_ = ops::unknown;
  bool host_has_bias_ = false;
  const Op& host_;
  Runtime runtime_;
  Attributes builtin_;  // A convolution's own first activation, which also survives webgl_pack_channel.
  std::vector<FusedActivation> fused_;
};

}  // namespace pdopt::paddlejs
