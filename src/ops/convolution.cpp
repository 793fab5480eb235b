// Convolutions on NCHW tensors, with an optional Bias. Paddings are [top, bottom, left, right].
#include <algorithm>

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
  const int64_t groups = call.attrs.integer("groups");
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
      const bool keeps_size = window.stride == 1 && (margin == -1 || call.attrs.string("padding_algorithm") == "SAME");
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
  const Ints& wanted = call.attrs.ints("output_size");
  const Ints& extra = call.attrs.ints("output_padding");
  const auto is_modest = [](int64_t padding) { return padding >= 0 && padding < (1 << 24); };
  if ((!wanted.empty() && wanted.size() != 2) || (!extra.empty() && extra.size() != 2) ||
      !std::ranges::all_of(extra, is_modest)) {
    return invalid("output_size and output_padding must each have two sizes or none");
  }
  Shape shape = with_dim(call.shape(), 1, call.shape("Filter")[1] * call.attrs.integer("groups"));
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

}  // namespace

void add_convolution_ops(OpTable& table) {
  Attributes attrs{{"strides", Ints{1, 1}},
                   {"paddings", Ints{0, 0, 0, 0}},
                   {"dilations", Ints{1, 1}},
                   {"groups", 1},
                   {"padding_algorithm", "EXPLICIT"}};
  table.push_back({"conv2d", OpKind::kNumeric, "X Filter Bias?", attrs, conv_rule, convolve});
  attrs.add("output_padding", Ints{});
  attrs.add("output_size", Ints{});
  table.push_back(
      {"conv2d_transpose", OpKind::kNumeric, "X Filter Bias?", attrs, transposed_rule, convolve_transposed});
}

}  // namespace pdopt
