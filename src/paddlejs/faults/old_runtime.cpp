#include "paddlejs/faults/old_runtime.h"

#include <algorithm>

#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

Fault old_fusion_fault(const RuntimeOp& op) {
  for (const FusedActivation& fused : op.fused) {
    if (!old_runtime_fuses(fused)) return refused(cat("the old runtime cannot fuse ", quoted(fused.key)));
  }
  return op.fused.size() > 1 ? Fault(wrong("the old runtime applies only the last of its fused activations"))
                             : std::nullopt;
}

Fault old_convolution_fault(const Site& site) {
  const Attributes& attrs = site.op.attrs;
  const std::string activation = attrs.get_or("fuse_relu", false) ? "relu" : attrs.get_or("act_type", std::string());
  if (has_quirk(site.op, Quirk::kTransposed) && (!activation.empty() || !site.recorded("Bias").empty()))
    return wrong("the old runtime ignores its Bias, fuse_relu and act_type");
  if (activation == "hard_swish") return wrong("the old runtime ignores the act_type \"hard_swish\"");
  if (attrs.get_or("padding_algorithm", std::string()) == "SAME" && element_count(site.padded("Filter"), 2, 4) > 1)
    return wrong("the old runtime ignores the padding_algorithm \"SAME\"");
  return std::nullopt;
}

Fault old_arithmetic_fault(const Site& site) {
  if (has_quirk(site.op, Quirk::kClampsOperand) && !can_be_factor(site.padded("Y"), Runtime::kOld))
    return refused("in the old runtime its shader does not compile for the texture of Y");
  if (site.op.attrs.get_or<int64_t>("axis", -1) == 0 && rank(site.recorded()) > rank(site.recorded("Y")))
    return wrong("the old runtime takes an axis of 0 for a missing one");
  return std::nullopt;
}

Fault old_split_fault(const Site& site) {
  const Ints sections = site.op.attrs.get_or("sections", Ints{});
  if (sections.size() < 2) return std::nullopt;
  const int64_t size = site.padded()[site.runtime_axis(site.op.attrs.get_or<int64_t>("axis", 0))];
  const Attribute* num = site.op.attrs.find("num");
  if (num && *num == split_divisor(size, std::ssize(sections), sections[0])) return std::nullopt;
  return wrong("the old runtime takes its parts to be equal");
}

}  // namespace

bool suits_old_arithmetic(OpType type, const Shape& x, const Shape& y) {
  const std::optional<OperandSpelling> operand = operand_spelling(type, x, y);
  const bool clamps = type == ops::elementwise_mul || type == ops::elementwise_div;
  return operand && operand->axis != 0 && (!clamps || can_be_factor(y, Runtime::kOld));
}

// The shader's text is `int(size / num)`, and 0 stands for the number of parts.
Attribute split_divisor(int64_t size, int64_t parts, int64_t distance) {
  return size / parts == distance ? Attribute(0) : Attribute(cat(size, " * ", distance));
}

Fault old_runtime_fault(const Site& site) {
  const RuntimeOp& op = site.op;
  if (Fault fault = old_fusion_fault(op)) return fault;
  const auto family = find_shader(op.type)->family;
  if (family == ShaderFamily::kStack || family == ShaderFamily::kSlice)
    return refused("the old runtime has no such op");
  if (family == ShaderFamily::kConvolution) return old_convolution_fault(site);
  if (family == ShaderFamily::kArithmetic) return old_arithmetic_fault(site);
  if (family == ShaderFamily::kSplit) return old_split_fault(site);
  if (lacks_decimal_point(op.attrs.find("dropout_prob")))
    return refused("in the old runtime its shader does not compile with a whole number as its dropout_prob");
  return std::nullopt;
}

Fault old_suppression_fault(const PostOp& op) {
  const int64_t classes = op.inputs[1].second.shape[1];
  const auto background = op.attrs.get_or<int64_t>("background_label", 0);
  if (classes - (background >= 0 && background < classes ? 1 : 0) <= 1) return std::nullopt;
  return wrong("the old runtime gives no boxes at all if one class has none");
}

}  // namespace pdopt::paddlejs
