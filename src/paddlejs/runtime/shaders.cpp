#include "paddlejs/runtime/shaders.h"

#include <algorithm>

#include "ir/hash_tables.h"
#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

Fault never(const Site&) { return std::nullopt; }
Fault does_not_compile(const Site&) { return refused("its shader does not compile"); }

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

using enum Quirk;

// A row that leaves out `right_when` shares that of the row above.
constexpr std::array kShaders = std::to_array<Shader>({
    {"conv2d depthwise_conv2d",
     "NCHW; `fuse_relu` is given; the first two paddings are the top and the left, and not `[0,1]`",
     convolution_fault,
     {kSumsProducts, kPacksChannels}},
    {"conv2d_depthwise", "", convolution_fault, {kSumsProducts}},
    {"conv2d_transpose",
     "one image, one group, no dilation, equal paddings, and not one channel both in and out",
     convolution_fault,
     {kSumsProducts, kTransposed}},
    {"conv2d-elementwise_add conv2d_elementwise_add",
     "no activation is part of the type",
     convolution_fault,
     {kSumsProducts, kMergedWithBias}},
    {"pool2d",
     "a plain window, or a global average; the average counts real values (`pool2d`) or the whole window "
     "(`pool2d_avg`)",
     pool_fault},
    {"pool2d_avg", {}, pool_fault, {kDividesByWindow}},
    {"pool2d_max", {}, pool_fault, {kAppendsPoolingType}},
    {"nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2",
     "the ratio of the two sizes gives Paddle's positions; no aligned side of 1", resize_fault},
    {"batchnorm", "four dimensions, at most 4096 channels, and a fractional `epsilon`", batch_norm_fault},
    {"elementwise_add elementwise_sub",
     "X has the result's shape, and Y matches a run of its axes",
     arithmetic_fault,
     {kAddsOrMultiplies}},
    {"elementwise_pow", {}, arithmetic_fault},
    {"elementwise_mul",
     "X has the result's shape, and Y lines up with its last axes",
     arithmetic_fault,
     {kAddsOrMultiplies, kClampsOperand}},
    {"elementwise_div", {}, arithmetic_fault, {kClampsOperand}},
    {"matmul matmul_v2", "both operands have the whole batch; `alpha` is 1", matmul_fault, {kSumsProducts}},
    {"mul",
     "the result is one matrix; for `fc`, one row or at most 4096 columns",
     flattened_product_fault,
     {kSumsProducts}},
    {"fc", {}, flattened_product_fault, {kSumsProducts, kAddsBias}},
    {"relu relu6 sigmoid hard_sigmoid hard_swish scale pow tanh dropout",
     "`threshold` is given; no `slope`, `offset` or `factor` of 0; `pow` has no negative base, and `tanh` no input "
     "above 44",
     activation_fault},
    {"exp sqrt prelu leakyRelu where greater_than",
     "never: they do not compile (`exp` and `leakyRelu` work when fused)", does_not_compile},
    {"softmax", "along the last axis, or the second of four; logits from -87 to 88", softmax_fault},
    {"reduce_sum reduce_mean", "one axis, given as `axis`, and kept", reduction_fault},
    {"arg_max", "the axis is dropped, and counted from the front", arg_fault},
    {"arg_min", {}, arg_fault, {kSkipsLeadingOnes}},
    {"concat", "all inputs are in X; at most four, to be safe", concat_fault, {kAwaitsWholeList, kJoinsEveryInput}},
    {"concat_mul", {}, concat_fault},
    {"split", "every part but the last has the same size", split_fault},
    {"stack", "the recorded shapes have the axis", stack_fault, {kAwaitsWholeList, kBindsWholeList}},
    {"slice", "one position of axis -1", slice_fault},
    {"pad3d", "height and width only; not circular; `value` is 0 or fractional", pad_fault},
    {"transpose2", "at most four dimensions, all recorded", transpose_fault},
    {"squeeze2",
     "for `squeeze2`, four dimensions; for `unsqueeze2`, axes counted from the front",
     squeeze_fault,
     {kDropsAxes}},
    {"unsqueeze2", {}, squeeze_fault},
    {"shuffle_channel", "one image", shuffle_fault},
    {"box_coder", "it decodes one image's normalized boxes, with a `PriorBoxVar`", box_coder_fault},
    {"prior_box", "no ratio is repeated, and the order of boxes is the default", prior_box_fault, {kReadsNoValues}},
    {"connect", "its result has two dimensions", connect_fault, {kAwaitsWholeList, kBindsWholeList, kJoinsEveryInput}},
    {"reshape reshape2 flatten2 flatten_contiguous_range cast fill_constant_batch_size_like", "always", never},
    {"density_prior_box", {}, never, {kReadsNoValues}},
    {"rnn_origin rnn_matmul", {}, never, {kAwaitsWholeList}},
    {"rnn_cell rnn_hidden", {}, never},
});

}  // namespace

std::span<const Shader> shaders() { return kShaders; }

const Shader* find_shader(Word type) {
  static const NameMap<size_t> indices = [] {
    NameMap<size_t> table;
    for (size_t i = 0; i < kShaders.size(); ++i) {
      for (const std::string_view each : words_of(kShaders[i].types)) table[each] = i;
    }
    return table;
  }();
  const auto found = indices.find(type.starts_with("conv2d-elementwise_add") ? "conv2d-elementwise_add" : type.text());
  return found == indices.end() ? nullptr : &kShaders[found->second];
}

bool has_quirk(const RuntimeOp& op, Quirk quirk) {
  const Shader* shader = find_shader(op.type);
  return shader && std::ranges::count(shader->quirks, quirk) > 0;
}

}  // namespace pdopt::paddlejs
