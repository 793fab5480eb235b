// Which rule each family of shaders has, and the rules of the families that have one member.
#include "paddlejs/faults/site.h"
#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

Fault shuffle_fault(const Site& site) {
  return site.padded()[0] > 1 ? Fault(wrong("the runtime mixes up the images of a batch")) : std::nullopt;
}

Fault connect_fault(const Site& site) {
  return site.result()[0] * site.result()[1] > 1 ? Fault(wrong("its result must have two dimensions")) : std::nullopt;
}

Fault box_coder_fault(const Site& site) {
  if (site.recorded("PriorBoxVar").empty()) return refused("the runtime needs a PriorBoxVar");
  const bool is_usual = site.op.attrs.get_or("code_type", std::string()) == "decode_center_size" &&
                        site.op.attrs.get_or("box_normalized", true) &&
                        site.padded("TargetBox") == site.padded("PriorBox");
  return is_usual ? std::nullopt : Fault(wrong("the runtime only decodes one image's normalized boxes"));
}

Fault prior_box_fault(const Site& site) {
  const std::optional<Attributes>& attrs = site.canonical_attrs();
  if (!attrs || lacks_decimal_point(site.op.attrs.find("offset")))
    return refused("its shader does not compile with these attributes");
  return computes_prior_boxes(*attrs) ? std::nullopt
                                      : Fault(wrong("the runtime makes other boxes from these ratios and sizes"));
}

}  // namespace

Fault shader_fault(ShaderFamily family, const Site& site) {
  switch (family) {
    case ShaderFamily::kActivation:
      return activation_fault(site);
    case ShaderFamily::kArithmetic:
      return arithmetic_fault(site);
    case ShaderFamily::kMatmul:
      return matmul_fault(site);
    case ShaderFamily::kFlattenedProduct:
      return flattened_product_fault(site);
    case ShaderFamily::kConvolution:
      return convolution_fault(site);
    case ShaderFamily::kPool:
      return pool_fault(site);
    case ShaderFamily::kResize:
      return resize_fault(site);
    case ShaderFamily::kPad:
      return pad_fault(site);
    case ShaderFamily::kBatchNorm:
      return batch_norm_fault(site);
    case ShaderFamily::kSoftmax:
      return softmax_fault(site);
    case ShaderFamily::kReduction:
      return reduction_fault(site);
    case ShaderFamily::kArg:
      return arg_fault(site);
    case ShaderFamily::kConcat:
      return concat_fault(site);
    case ShaderFamily::kSplit:
      return split_fault(site);
    case ShaderFamily::kStack:
      return stack_fault(site);
    case ShaderFamily::kSlice:
      return slice_fault(site);
    case ShaderFamily::kTranspose:
      return transpose_fault(site);
    case ShaderFamily::kSqueeze:
      return squeeze_fault(site);
    case ShaderFamily::kShuffle:
      return shuffle_fault(site);
    case ShaderFamily::kConnect:
      return connect_fault(site);
    case ShaderFamily::kBoxCoder:
      return box_coder_fault(site);
    case ShaderFamily::kPriorBox:
      return prior_box_fault(site);
    case ShaderFamily::kUncompilable:
      return refused("its shader does not compile");
    case ShaderFamily::kPlain:
      return std::nullopt;
  }
}

}  // namespace pdopt::paddlejs
