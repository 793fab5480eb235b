// Layers of a network that are a few of the graph's ops.
#include <algorithm>
#include <cstdlib>

#include "importer/expansion.h"
#include "importer/spelling.h"

namespace pdopt {
namespace {

// The order of axes that puts the channels second, for an input that may have them last, and the order that undoes it.
struct ChannelsFirst {
  explicit ChannelsFirst(Expansion& e) : there(iota(e.in().rank())), back(there) {
    if (!has_channels_last(e.take<std::string>("data_format", "")) || there.size() < 3) return;
    std::rotate(there.begin() + 1, there.end() - 1, there.end());
    std::rotate(back.begin() + 1, back.begin() + 2, back.end());
  }

  Ints there;
  Ints back;
};

// A list of one value a channel, shaped to broadcast over x.
Expr by_channel(Expr list, Expr x, bool channels_last) {
  return channels_last || x.rank() < 3 ? list : list.unsqueeze(Ints(x.rank() - 2, 1));
}

Exprs affine_channel(Expansion& e) {
  const bool last = has_channels_last(e.take<std::string>("data_format", ""));
  return {e.in() * by_channel(e.in("Scale"), e.in(), last) + by_channel(e.in("Bias"), e.in(), last)};
}

// A batch norm that goes by the mean and the variance of its own input, not by the stored ones.
Exprs batch_norm_of_own_statistics(Expansion& e) {
  const Expr x = e.in();
  const bool last = has_channels_last(e.take<std::string>("data_format", ""));
  Ints others = iota(x.rank());
  std::erase(others, x.axis(last ? -1 : 1));
  const Expr centred = x - x.reduce(ops::reduce_mean, others, true);
  Expr result =
      centred / ((centred * centred).reduce(ops::reduce_mean, others, true) + e.take("epsilon", 1e-5)).apply(ops::sqrt);
  if (e.has("Scale")) result = result * by_channel(e.in("Scale"), x, last);
  return {e.has("Bias") ? result + by_channel(e.in("Bias"), x, last) : result};
}

Exprs data_norm(Expansion& e) {
  e.require(e.take<int64_t>("slot_dim", -1) <= 0, "slot_dim is not supported");
  const Expr count = e.in("BatchSize");
  return {(e.in() - e.in("BatchSum") / count) * (count / e.in("BatchSquareSum")).apply(ops::sqrt)};
}

// Divides each value by the squares of its neighbours along the channels.
Exprs local_response_norm(Expansion& e) {
  const ChannelsFirst channels(e);
  const Expr x = e.in().transpose(channels.there);
  const int64_t window = std::clamp<int64_t>(e.take<int64_t>("n", 5), 0, kToLast);
  const Expr squares = (x * x).flatten(2, 3).unsqueeze({1}).apply(
      ops::pad, {{attr::paddings, Ints{0, 0, 0, 0, (window - 1) / 2, window / 2, 0, 0}}});
  const Expr mean =
      squares.apply(ops::pool2d, {{attr::pooling_type, "avg"}, {attr::ksize, Ints{window, 1}}}).reshape({x.sizes()});
  const Expr base = mean * (e.take("alpha", 1e-4) * static_cast<double>(window)) + e.take("k", 2.0);
  return {(x * base.apply(ops::pow, {{attr::factor, -e.take("beta", 0.75)}})).transpose(channels.back)};
}

// Pools each layer as an image, and then along the depth.
Exprs pool_volume(Expansion& e) {
  const ChannelsFirst channels(e);
  const Expr x = e.in().transpose(channels.there);
  Attributes images = e.take_for(ops::pool2d);
  if (images[attr::global_pooling]) {
    return {x.reduce(images[attr::pooling_type] == "max" ? ops::reduce_max : ops::reduce_mean, {2, 3, 4}, true)
                .transpose(channels.back)};
  }
  const bool adaptive = images[attr::adaptive];
  const Ints window = images[attr::ksize];
  const Ints strides = adaptive ? Ints(3, 1) : images[attr::strides];
  const Ints paddings = adaptive || images[attr::paddings] == Ints(4) ? Ints(6) : images[attr::paddings];
  if (!e.require(window.size() == 3 && strides.size() == 3 && paddings.size() == 6, "its window needs three sides"))
    return {};
  images.set(attr::ksize, Ints{window[1], window[2]});
  images.set(attr::strides, Ints{strides[1], strides[2]});
  images.set(attr::paddings, Ints(paddings.begin() + 2, paddings.end()));
  const Expr pooled = x.flatten(1, 2).apply(ops::pool2d, images);
  Attributes depth = images;
  depth.set(attr::ksize, Ints{window[0], adaptive ? element_count(Ints{window[1], window[2]}) : 1});
  depth.set(attr::strides, Ints{strides[0], 1});
  depth.set(attr::paddings, Ints{paddings[0], paddings[1], 0, 0});
  const Expr result = pooled.reshape({x.sizes(0, 3), -1}).apply(ops::pool2d, depth);
  return {result.reshape({result.sizes(0, 3), pooled.sizes(2, 4)}).transpose(channels.back)};
}

// Samples the input where each tap of the filter has been moved to, and convolves those samples with a 1x1 filter.
// Offset holds a y and an x for each group and tap, and Mask a factor.
Exprs deformable_conv(Expansion& e) {
  const Expr x = e.in();
  const Expr offset = e.in("Offset");
  const Expr filter = e.in("Filter");
  const Floats strides = e.take("strides", Floats{1, 1});
  const Floats paddings = e.take("paddings", Floats{0, 0});
  const Floats dilations = e.take("dilations", Floats{1, 1});
  const auto groups = e.take<int64_t>("deformable_groups", 1);
  const int64_t taps = element_count(Ints{filter.dim(2), filter.dim(3)});
  if (!e.require(strides.size() == 2 && paddings.size() == 2 && dilations.size() == 2 && groups > 0 && taps > 0 &&
                     taps <= 1024,
                 "its window is not valid"))
    return {};
  Floats reach;
  for (int64_t tap = 0; tap < taps; ++tap) {
    const auto [row, column] = std::div(tap, filter.dim(3));
    reach.insert(reach.end(), {static_cast<double>(column) * dilations[1] - paddings[1] + 0.5,
                               static_cast<double>(row) * dilations[0] - paddings[0] + 0.5});
  }
  const Expr swap = e.ints({1, 0});
  const Expr resting = (cell_coordinates(offset) * e.floats({strides[1], strides[0]})).reshape({-1, 2}) +
                       e.floats(reach).reshape({taps, 1, 2});
  const Expr cells = offset.size(2) * offset.size(3);
  const Expr moved = offset.reshape({-1, taps, 2, cells}).gather(2, swap).transpose({0, 1, 3, 2}) + resting;
  const Expr grid = moved * (2 / x.sizes(2, 4).gather(0, swap).cast(DType::kFloat32)) - 1;
  const Expr planes = groups == 1 ? x : x.reshape({-1, x.size(1) / groups, x.sizes(2, 4)});
  Expr samples =
      e.op(ops::grid_sampler, {{"X", planes.value()}, {"Grid", grid.value()}}, {{attr::align_corners, false}});
  if (e.has("Mask")) samples = samples * e.in("Mask").reshape({-1, 1, taps, cells});
  const Expr patches = samples.reshape({-1, x.size(1) * taps, offset.sizes(2, 4)});
  return {e.op(ops::conv2d, {{"X", patches.value()}, {"Filter", filter.reshape({0, -1, 1, 1}).value()}},
               {{attr::groups, e.take<int64_t>("groups", 1)}})};
}

// The batch holds clips of seg_num frames. Some channels take their values from the frame before, and some from the
// next.
Exprs temporal_shift(Expansion& e) {
  const ChannelsFirst channels(e);
  const Expr x = e.in().transpose(channels.there);
  const float share = static_cast<float>(e.take("shift_ratio", 0.25)) * static_cast<float>(x.dim(1));
  e.require(is_known(x.dim(1)), "its number of channels must be fixed");
  const Expr clips = x.reshape({-1, e.take<int64_t>("seg_num", 1), x.sizes(1, 4)})
                         .apply(ops::pad, {{attr::paddings, Ints{0, 0, 1, 1, 0, 0, 0, 0, 0, 0}}});
  const int64_t first = to_int(share);
  const int64_t second = to_int(2 * share);
  Exprs parts{clips.slice(1, 1, -1).slice(2, second, kToLast)};
  if (second > first) parts.insert(parts.begin(), clips.slice(1, 2, kToLast).slice(2, first, second));
  if (first > 0) parts.insert(parts.begin(), clips.slice(1, 0, -2).slice(2, 0, first));
  return {join(parts, 2).reshape({x.sizes()}).transpose(channels.back)};
}

// The results are the softmax and the loss.
Exprs softmax_with_cross_entropy(Expansion& e) {
  const Attributes along{{attr::axis, e.take<int64_t>("axis", -1)}};
  const bool is_raw = e.take("use_softmax", true);
  const double ignored = e.take("ignore_index", -100.0);
  const Expr x = e.in("Logits");
  const Expr label = e.in("Label");
  const Expr softmax = is_raw ? x.apply(ops::softmax, along) : x;
  const Expr losses = (is_raw ? x.apply(ops::log_softmax, along) : x.apply(ops::log)) * -1;
  if (e.take("soft_label", false))
    return {softmax, (losses * label).reduce(ops::reduce_sum, {along[attr::axis]}, true)};
  const Expr is_ignored = is_equal(label, ignored);
  return {softmax, choose(is_ignored, 0,
                          e.op(ops::take_along_axis,
                               {{"X", losses.value()}, {"Index", choose(is_ignored, 0, label).value()}}, along))};
}

}  // namespace

std::span<const ExpansionDef> layer_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"affine_channel", affine_channel},
      {"batch_norm_of_own_statistics", batch_norm_of_own_statistics,
       "Mean Variance momentum MomentumTensor fuse_with_relu?"},
      {"data_norm", data_norm, "data_format epsilon summary_decay_rate sync_stats enable_scale_and_shift?"},
      {"deformable_conv deformable_conv_v1", deformable_conv, "im2col_step"},
      {"lrn", local_response_norm},
      {"pool3d", pool_volume},
      {"softmax_with_cross_entropy", softmax_with_cross_entropy, "numeric_stable_mode", "Softmax Loss"},
      {"temporal_shift", temporal_shift},
  };
  return kAll;
}

}  // namespace pdopt
