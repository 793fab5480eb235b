// Convolutions over two or three sides, with an optional Bias. Paddings are [before, after] for each side.
#include <algorithm>

#include "ops/copying.h"
#include "ops/effort.h"
#include "ops/family.h"
#include "ops/geometry.h"
#include "ops/vectorized/convolve.h"

namespace pdopt {
namespace {

size_t side_count(const Call& call) {
  return call.op_type == ops::conv3d || call.op_type == ops::conv3d_transpose ? 3 : 2;
}

Status check_convolution(const Call& call, bool transposed) {
  for (const SlotName slot : SlotNames{"X", "Filter"}) TRY(require_rank(call, slot, 2 + side_count(call)));
  TRY(check_window_attributes(call.attrs, side_count(call)));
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
  for (size_t side = 0; side < side_count(call); ++side) {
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
  if ((!wanted.empty() && wanted.size() != side_count(call)) || (!extra.empty() && extra.size() != side_count(call)) ||
      !std::ranges::all_of(extra, is_modest)) {
    return invalid("output_size and output_padding must each have a size for every side, or none");
  }
  Shape shape = with_dim(call.shape(), 1, call.shape("Filter")[1] * call.attrs[attr::groups]);
  for (size_t side = 0; side < side_count(call); ++side) {
    const Window window = window_along(call, side);
    int64_t& size = shape[2 + side];
    if (!is_known(size) && wanted.empty()) {
      size = kUnknown;
      continue;
    }
    size = !wanted.empty() ? wanted[side]
                           : (size - 1) * window.stride + window.extent() - window.before - window.after +
                                 (extra.empty() ? 0 : extra[side]);
    if (size < 1 && !is_symbol(size)) return invalid("its result would be empty");
  }
  return Types{{call.type().dtype, shape}};
}

// A volume is convolved as a batch of images: once for each layer of the filter, with the depth moved to the batch.
class Layers {
 public:
  explicit Layers(const Call& call) : call_(call), attrs_(call.attrs) {
    for (const auto key : {attr::strides, attr::dilations, attr::paddings}) {
      const Ints& all = call.attrs[key];
      attrs_.set(key, Ints(all.begin() + std::ssize(all) / 3, all.end()));
    }
  }

  static Tensor images_of(const Tensor& volume) {
    const Shape& shape = volume.shape();
    return transposed(volume, {0, 2, 1, 3, 4}).reshaped({shape[0] * shape[2], shape[1], shape[3], shape[4]});
  }

  // Adds to `sums` what one layer of the filter makes of `images`.
  Status add(Kernel kernel, int64_t layer, const Tensor& images, Tensor& sums) const {
    const Shape& shape = call_.shape("Filter");
    const Tensor filter = taken(call_.tensor("Filter"), 2, {layer}).reshaped({shape[0], shape[1], shape[3], shape[4]});
    return kernel({call_.op_type, attrs_, {{"X", &images.type(), &images}, {"Filter", &filter.type(), &filter}}},
                  {&sums, 1});
  }

  // Makes the result from a batch of images and the bias.
  void finish(const Tensor& images, Tensor& out) const {
    const Shape shape = out.shape();
    out = transposed(images.reshaped({shape[0], shape[2], shape[1], shape[3], shape[4]}), {0, 2, 1, 3, 4});
    if (!call_.has("Bias")) return;
    const int64_t run = element_count(shape, 2, 5);
    for (int64_t start = 0; start < out.size(); start += run) {
      const float bias = call_.tensor("Bias").floats()[start / run % shape[1]];
      for (float& value : out.mutable_floats().subspan(start, run)) value += bias;
    }
  }

 private:
  const Call& call_;
  Attributes attrs_;
};

// `source_of` gives the depth of the input that a layer of the filter meets for a depth of the result, if it is not
// negative.
Status by_layers(const Call& call, Tensor& result, Kernel kernel,
                 int64_t (*source_of)(const Window&, int64_t depth, int64_t layer)) {
  const Layers layers(call);
  const Window window = window_along(call, 0);
  Tensor sums = Layers::images_of(result);
  for (int64_t layer = 0; layer < window.size; ++layer) {
    Ints depths = iota(result.shape()[2]);
    for (int64_t& depth : depths) {
      depth = source_of(window, depth, layer);
      if (depth >= call.shape()[2]) depth = -1;
    }
    TRY(layers.add(kernel, layer, Layers::images_of(taken(call.tensor(), 2, depths)), sums));
  }
  layers.finish(sums, result);
  return kOk;
}

Status convolve_volume(const Call& call, std::span<Tensor> results) {
  return by_layers(call, results[0], convolve, [](const Window& window, int64_t depth, int64_t layer) {
    return depth * window.stride + layer * window.dilation - window.before;
  });
}

Status convolve_volume_transposed(const Call& call, std::span<Tensor> results) {
  return by_layers(call, results[0], convolve_transposed, [](const Window& window, int64_t depth, int64_t layer) {
    const int64_t spread = depth + window.before - layer * window.dilation;
    return spread % window.stride == 0 ? spread / window.stride : -1;
  });
}

double conv_effort(const Op& op) {
  // Unrolling the patches costs as much as many filters.
  const double filters = count_from(op.input("Filter")) / count_from(op.input("Filter"), 1);
  return count_from(op.result()) * count_from(op.input("Filter"), 1) * (1 + kStepsPerValue / filters);
}

double transposed_effort(const Op& op) { return count_from(op.input()) * count_from(op.input("Filter"), 1); }

// Settings of cuDNN, and those of oneDNN that only count for 8-bit tensors, which are refused.
constexpr Word kDeviceSettings =
    "exhaustive_search workspace_size_MB use_addto force_fp32_output Scale_in Scale_in_eltwise Scale_out Scale_weights "
    "fuse_relu_before_depthwise_conv?";

}  // namespace

void add_convolution_ops(OpTable& table) {
  constexpr Trait kVolume = Trait::kInFloat32 | Trait::kLayer | Trait::kConvolves | Trait::kHasChannels;
  constexpr Trait kImage = kVolume | Trait::kFreeOfSizes;
  const auto add = [&](OpType type, Trait traits, size_t sides, ShapeRule rule, Kernel kernel) {
    Attributes attrs{{attr::strides, Ints(sides, 1)},
                     {attr::paddings, Ints(2 * sides)},
                     {attr::dilations, Ints(sides, 1)},
                     {attr::groups, 1},
                     {attr::padding_algorithm, "EXPLICIT"}};
    const bool is_transposed = overlap(traits, Trait::kTransposed);
    if (is_transposed) {
      attrs.add(attr::output_padding, Ints{});
      attrs.add(attr::output_size, Ints{});
    }
    table.define(type, traits, "X Filter Bias?", std::move(attrs), rule, kernel)
        .ignoring(kDeviceSettings)
        .costing(is_transposed ? transposed_effort : conv_effort);
  };
  add(ops::conv2d, kImage, 2, conv_rule, convolve);
  add(ops::conv2d_transpose, kImage | Trait::kTransposed, 2, transposed_rule, convolve_transposed);
  add(ops::conv3d, kVolume, 3, conv_rule, convolve_volume);
  add(ops::conv3d_transpose, kVolume | Trait::kTransposed, 3, transposed_rule, convolve_volume_transposed);
}

}  // namespace pdopt
