// Convolutions on NCHW tensors, with an optional Bias. Paddings are [top, bottom, left, right].
#include <algorithm>

#include "ops/effort.h"
#include "ops/family.h"
#include "ops/geometry.h"
#include "ops/vectorized/convolve.h"

namespace pdopt {
namespace {

Status check_convolution(const Call& call, bool transposed) {
  TRY(require_rank(call, "X", 4));
  TRY(require_rank(call, "Filter", 4));
  TRY(check_window_attributes(call.attrs));
  const Shape& filter = call.shape("Filter");
  const int64_t groups = call.attrs[attr::groups];
  if (element_count(filter) <= 0 || groups < 1 || filter[0] % groups != 0 ||
      !may_equal(call.shape()[1], transposed ? filter[0] : filter[1] * groups)) {
    return invalid(cat("the filter ", shape_text(filter), " with groups=", groups, " does not fit the input ",
                       shape_text(call.shape())));
  }
  return require_count(call, "Bias", transposed ? filter[1] * groups : filter[0]);
}

Result<Types> conv_rule(const Call& call) {
  TRY(check_convolution(call, false));
  Shape shape = with_dim(call.shape(), 1, call.shape("Filter")[0]);
  for (const size_t side : {0, 1}) {
    const Window window = window_along(call, side);
    const int64_t margin = window.before + window.after - window.extent();
    int64_t& size = shape[2 + side];
    if (!is_known(size)) {
      const bool keeps_size = window.stride == 1 && (margin == -1 || call.attrs[attr::padding_algorithm] == "SAME");
      if (!keeps_size) size = kUnknown;
    } else if (size + margin < 0) {
      return invalid(cat("the input ", shape_text(call.shape()), " is smaller than the filter"));
    } else {
      size = (size + margin) / window.stride + 1;
    }
  }
  return Types{{call.type().dtype, shape}};
}

Result<Types> transposed_rule(const Call& call) {
  TRY(check_convolution(call, true));
  const Ints& wanted = call.attrs[attr::output_size];
  const Ints& extra = call.attrs[attr::output_padding];
  const auto is_modest = [](int64_t padding) { return padding >= 0 && padding < (1 << 24); };
  if ((!wanted.empty() && wanted.size() != 2) || (!extra.empty() && extra.size() != 2) ||
      !std::ranges::all_of(extra, is_modest)) {
    return invalid("output_size and output_padding must each have two sizes or none");
  }
  Shape shape = with_dim(call.shape(), 1, call.shape("Filter")[1] * call.attrs[attr::groups]);
  for (const size_t side : {0, 1}) {
    const Window window = window_along(call, side);
    int64_t& size = shape[2 + side];
    if (!is_known(size) && wanted.empty()) {
      size = kUnknown;
      continue;
    }
    size = !wanted.empty() ? wanted[side]
                           : (size - 1) * window.stride + window.extent() - window.before - window.after +
                                 (extra.empty() ? 0 : extra[side]);
    if (size < 1) return invalid("its result would be empty");
  }
  return Types{{call.type().dtype, shape}};
}

double conv_effort(const Op& op) {
  // Unrolling the patches costs as much as many filters.
  const double filters = count_from(op.input("Filter")) / count_from(op.input("Filter"), 1);
  return count_from(op.result()) * count_from(op.input("Filter"), 1) * (1 + kStepsPerValue / filters);
}

double transposed_effort(const Op& op) { return count_from(op.input()) * count_from(op.input("Filter"), 1); }

// Settings of cuDNN, and those of oneDNN that only count together with a fusion or with 8-bit tensors.
constexpr Word kDeviceSettings =
    "exhaustive_search workspace_size_MB use_addto force_fp32_output Scale_in Scale_in_eltwise Scale_out Scale_weights "
    "fuse_alpha fuse_beta fuse_brelu_threshold fuse_activation? fuse_brelu? fuse_relu_before_depthwise_conv? "
    "fuse_residual_connection?";

}  // namespace

void add_convolution_ops(OpTable& table) {
  Attributes attrs{{attr::strides, Ints{1, 1}},
                   {attr::paddings, Ints{0, 0, 0, 0}},
                   {attr::dilations, Ints{1, 1}},
                   {attr::groups, 1},
                   {attr::padding_algorithm, "EXPLICIT"}};
  constexpr Trait kTraits =
      Trait::kInFloat32 | Trait::kLayer | Trait::kConvolves | Trait::kHasChannels | Trait::kFreeOfSizes;
  table.define(ops::conv2d, kTraits, "X Filter Bias?", attrs, conv_rule, convolve)
      .ignoring(kDeviceSettings)
      .costing(conv_effort);
  attrs.add(attr::output_padding, Ints{});
  attrs.add(attr::output_size, Ints{});
  table.define(ops::conv2d_transpose, kTraits, "X Filter Bias?", attrs, transposed_rule, convolve_transposed)
      .ignoring(kDeviceSettings)
      .costing(transposed_effort);
}

}  // namespace pdopt
