#include "paddlejs/runtime/activation_chain.h"

#include <algorithm>

#include "paddlejs/runtime/abilities.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {

std::optional<FusedActivation> as_fused(const Op& op) {
  if (!op.def ||
      !op.is(ops::scale, ops::relu, ops::relu6, ops::leaky_relu, ops::sigmoid, ops::hard_sigmoid, ops::hard_swish,
             ops::pow, ops::exp) ||
      has_attribute_operands(op)) {
    return std::nullopt;
  }
  FusedActivation fused{op.type == ops::leaky_relu ? "leakyRelu" : op.name(), {}};
  if (op.type == ops::scale) {
    fused.attrs = {{"scale", shader_number(affine_of(op).factor)},
                   {"bias", shader_number(affine_of(op).bias)},
                   {"bias_after_scale", true}};
  } else {
    for (const auto& [name, value] : op.attrs) fused.attrs.add(name, shader_number(*value.get_if<double>()));
  }
  return fused;
}

bool needs_carrier(const Op& op) { return op.type == ops::leaky_relu || op.type == ops::exp; }

ActivationChain::ActivationChain(const Op& host, Runtime runtime) : host_(host), runtime_(runtime) {
  std::optional<FusedActivation> own = as_fused(host);
  if (!own) return;
  host_function_ = needs_carrier(host) ? ops::scale : host.type;
  host_has_bias_ = host.type == ops::scale && affine_of(host).bias != 0;
  if (needs_carrier(host)) fused_.push_back(std::move(*own));
}

bool ActivationChain::try_builtin(OpType type, const FusedActivation& activation) {
  if (!has_trait(&host_, Trait::kConvolves) || !builtin_.empty() || !fused_.empty()) return false;
  if (runtime_ == Runtime::kOld && (host_.type != ops::conv2d || type == ops::hard_swish)) return false;
  if (type == ops::relu) builtin_.add("fuse_relu", true);
  if (type == ops::relu6 && activation.attrs.get_or("threshold", 0.0) == 6) builtin_.add("act_type", "relu6");
  // The old runtime silently ignores this one, but refuses it in fuse_opt. So only a filter that can be packed has it.
  if (type == ops::hard_swish && host_.type == ops::conv2d &&
      element_count(host_.input("Filter")->shape(), 2, 4) == 1) {
    builtin_.add("act_type", "hard_swish");
    for (const auto& [name, value] : activation.attrs) builtin_.add(Word::of(cat("hard_swish_", name)), value);
  }
  return !builtin_.empty();
}

bool ActivationChain::try_append(const Op& op) {
  std::optional<FusedActivation> next = as_fused(op);
  if (!next || std::ranges::count(fused_, next->key, &FusedActivation::key) > 0) return false;
  if (try_builtin(op.type, *next)) return true;
  if (runtime_ == Runtime::kOld && (!fused_.empty() || op.is(ops::hard_swish, ops::exp))) return false;
  // The two orders of scale and bias are different functions, and agree when there is no bias. hard_swish is inlined.
  if (op.type == ops::scale && host_has_bias_) {
    if (affine_of(op).bias != 0) return false;
    next->attrs.set("bias_after_scale", false);
  } else if (op.type == host_function_ && !op.is(ops::scale, ops::hard_swish)) {
    return false;
  }
  fused_.push_back(std::move(*next));
  return true;
}

void ActivationChain::write_to(RuntimeOp& op) const {
  for (const auto& [name, value] : builtin_) op.attrs.set(name, value);
  op.fused = fused_;
  if (host_function_ == ops::scale && !host_has_bias_ &&
      std::ranges::count(fused_, name_of(ops::scale), &FusedActivation::key) > 0) {
    op.attrs.set("bias_after_scale", false);
  }
}

}  // namespace pdopt::paddlejs
