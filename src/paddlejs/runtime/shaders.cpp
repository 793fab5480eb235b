#include "paddlejs/runtime/shaders.h"

#include <algorithm>

#include "base/hash_tables.h"

namespace pdopt::paddlejs {
namespace {

using enum Quirk;
using enum ShaderFamily;

// A row that leaves out `right_when` shares that of the row above.
constexpr std::array kShaders = std::to_array<Shader>({
    {"conv2d depthwise_conv2d",
     "NCHW; `fuse_relu` is given; the first two paddings are the top and the left, and not `[0,1]`",
     kConvolution,
     {kSumsProducts, kPacksChannels}},
    {"conv2d_depthwise", "", kConvolution, {kSumsProducts}},
    {"conv2d_transpose",
     "one image, one group, no dilation, equal paddings, and not one channel both in and out",
     kConvolution,
     {kSumsProducts, kTransposed}},
    {"conv2d-elementwise_add conv2d_elementwise_add",
     "no activation is part of the type",
     kConvolution,
     {kSumsProducts, kMergedWithBias}},
    {"pool2d",
     "a plain window, or a global average; the average counts real values (`pool2d`) or the whole window "
     "(`pool2d_avg`)",
     kPool},
    {"pool2d_avg", {}, kPool, {kDividesByWindow}},
    {"pool2d_max", {}, kPool, {kAppendsPoolingType}},
    {"nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2",
     "the ratio of the two sizes gives Paddle's positions; no aligned side of 1", kResize},
    {"batchnorm", "four dimensions, at most 4096 channels, and a fractional `epsilon`", kBatchNorm},
    {"elementwise_add elementwise_sub",
     "X has the result's shape, and Y matches a run of its axes",
     kArithmetic,
     {kAddsOrMultiplies}},
    {"elementwise_pow", {}, kArithmetic},
    {"elementwise_mul",
     "X has the result's shape, and Y lines up with its last axes",
     kArithmetic,
     {kAddsOrMultiplies, kClampsOperand}},
    {"elementwise_div", {}, kArithmetic, {kClampsOperand}},
    {"matmul matmul_v2", "both operands have the whole batch; `alpha` is 1", kMatmul, {kSumsProducts}},
    {"mul", "the result is one matrix; for `fc`, one row or at most 4096 columns", kFlattenedProduct, {kSumsProducts}},
    {"fc", {}, kFlattenedProduct, {kSumsProducts, kAddsBias}},
    {"relu relu6 sigmoid hard_sigmoid hard_swish scale pow tanh dropout",
     "`threshold` is given; no `slope`, `offset` or `factor` of 0; `pow` has no negative base, and `tanh` no input "
     "above 44",
     kActivation},
    {"exp sqrt prelu leakyRelu where greater_than",
     "never: they do not compile (`exp` and `leakyRelu` work when fused)", kUncompilable},
    {"softmax", "along the last axis, or the second of four; logits from -87 to 88", kSoftmax},
    {"reduce_sum reduce_mean", "one axis, given as `axis`, and kept", kReduction},
    {"arg_max", "the axis is dropped, and counted from the front", kArg},
    {"arg_min", {}, kArg, {kSkipsLeadingOnes}},
    {"concat", "all inputs are in X; at most four, to be safe", kConcat, {kAwaitsWholeList, kJoinsEveryInput}},
    {"concat_mul", {}, kConcat},
    {"split", "every part but the last has the same size", kSplit},
    {"stack", "the recorded shapes have the axis", kStack, {kAwaitsWholeList, kBindsWholeList}},
    {"slice", "one position of axis -1", kSlice},
    {"pad3d", "height and width only; not circular; `value` is 0 or fractional", kPad},
    {"transpose2", "at most four dimensions, all recorded", kTranspose},
    {"squeeze2",
     "for `squeeze2`, four dimensions; for `unsqueeze2`, axes counted from the front",
     kSqueeze,
     {kDropsAxes}},
    {"unsqueeze2", {}, kSqueeze},
    {"shuffle_channel", "one image", kShuffle},
    {"box_coder", "it decodes one image's normalized boxes, with a `PriorBoxVar`", kBoxCoder},
    {"prior_box", "no ratio is repeated, and the order of boxes is the default", kPriorBox, {kReadsNoValues}},
    {"connect", "its result has two dimensions", kConnect, {kAwaitsWholeList, kBindsWholeList, kJoinsEveryInput}},
    {"reshape reshape2 flatten2 flatten_contiguous_range cast fill_constant_batch_size_like", "always", kPlain},
    {"density_prior_box", {}, kPlain, {kReadsNoValues}},
    {"rnn_origin rnn_matmul", {}, kPlain, {kAwaitsWholeList}},
    {"rnn_cell rnn_hidden", {}, kPlain},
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
