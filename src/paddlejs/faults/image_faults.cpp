// Ops on images: convolutions, pools, resizes, pads and batch norm.
#include <algorithm>

#include "importer/spelling.h"
#include "paddlejs/faults/site.h"
#include "paddlejs/runtime/abilities.h"

namespace pdopt::paddlejs {
namespace {

Fault channels_last_fault(const Site& site) {
  for (const Word name : Words{"data_format", "data_layout"}) {
    if (is_one_of(site.op.attrs.get_or(name, std::string()), "NHWC NDHWC"))
      return wrong("the runtime takes every image to be NCHW");
  }
  return std::nullopt;
}

Diagnostic invalid_attributes() { return refused("its attributes are not valid"); }

// The top and left paddings that a convolution's shader uses.
Ints paddings_used(const Site& site, const Attributes& attrs) {
  if (site.op.attrs.find("paddings") && site.op.attrs.find("paddings")->get_if<RawJson>())
    return {0, 1};  // Our own ["0", 1].
  Ints used = site.op.sub_attrs.empty() ? site.op.attrs.get_or("paddings", Ints{})
                                        : site.op.sub_attrs[0].get_or("paddings", Ints{});
  used.resize(2);
  if (used == Ints{0, 1} && site.op.sub_attrs.empty()) used[1] = 0;
  if (has_quirk(site.op, Quirk::kTransposed)) return {used[1], used[0]};
  const int64_t stride = attrs[attr::strides][0];
  const int64_t room = site.padded()[3] - site.padded("Filter")[3];
  const bool guesses = attrs[attr::padding_algorithm] == "SAME" &&
                       (room > 0 ? room + stride - 1 : room) / stride + 1 != site.result()[3];
  return guesses ? Ints{1, 1} : used;
}

Fault transposed_fault(const Site& site, const Attributes& attrs) {
  const Shape filter = site.padded("Filter");
  if (filter[0] == attrs[attr::groups] && filter[1] == 1)
    return refused("the runtime looks for a depthwise shader, which it lacks");
  const Ints& dilations = attrs[attr::dilations];
  if (attrs[attr::groups] > 1 || site.padded()[0] > 1 || (dilations[0] > 1 && filter[2] > 1) ||
      (dilations[1] > 1 && filter[3] > 1)) {
    return wrong("the runtime is right only for one image, one group and no dilation");
  }
  return std::nullopt;
}

}  // namespace

Fault convolution_fault(const Site& site) {
  const RuntimeOp& op = site.op;
  const bool is_merged = has_quirk(op, Quirk::kMergedWithBias);
  if (std::ranges::count(op.type.text(), '-') > 1)
    return wrong("the runtime drops the activation that is part of its type");
  if (!is_merged && !op.attrs.find("fuse_relu"))
    return refused("its shader does not compile without a fuse_relu attribute");
  const std::optional<Attributes>& attrs = site.canonical_attrs();
  if (!attrs || !check_window_attributes(*attrs)) return invalid_attributes();
  if (Fault fault = channels_last_fault(site)) return fault;
  const bool transposed = has_quirk(op, Quirk::kTransposed);
  if (Fault fault = transposed ? transposed_fault(site, *attrs) : std::nullopt) return fault;

  const std::string activation = op.attrs.get_or("act_type", std::string());
  if (!activation.empty() && !op.attrs.get_or("fuse_relu", false) &&
      !is_one_of(activation, transposed ? Word("relu6") : "relu6 hard_swish")) {
    return wrong(cat("the runtime ignores the act_type ", quoted(activation)));
  }
  const Ints used = paddings_used(site, *attrs);
  for (const size_t side : {0, 1}) {
    const Window window = window_of(*attrs, side, site.padded()[2 + side], site.padded("Filter")[2 + side]);
    if (window.before != used[side] || window.dilation != (*attrs)[attr::dilations][side]) {
      return wrong(cat("the runtime pads the ", side == 0 ? "top" : "left", " by ", used[side],
                       " where Paddle pads it by ", window.before));
    }
  }
  return std::nullopt;
}

Fault pool_fault(const Site& site) {
  const Attributes& own = site.op.attrs;
  const std::optional<Attributes>& attrs = site.canonical_attrs();
  Ints window = own.get_or("ksize", Ints{});
  if (!attrs || !check_window_attributes(*attrs) || window.size() != 2) return invalid_attributes();
  if (Fault fault = channels_last_fault(site)) return fault;
  const bool is_max = (*attrs)[attr::pooling_type] == "max";
  if (has_quirk(site.op, Quirk::kAppendsPoolingType) && own.find("pooling_type"))
    return refused("the runtime looks for a shader that it lacks");
  const bool by_one = own.get_or("adaptive", false) && window == Ints{1, 1};
  if (is_max && (by_one || (own.find("global_pooling") && *own.find("global_pooling") == Attribute(true)))) {
    return wrong("the runtime's global max pool gives positions in place of values");
  }
  const Shape x = site.padded();
  if ((*attrs)[attr::global_pooling] && rank(site.recorded()) > 2) window = {x[2], x[3]};
  Ints strides = own.get_or("strides", Ints{});
  Ints paddings = own.get_or("paddings", Ints{});
  strides.resize(2, 1);
  paddings.resize(2, 0);
  const bool divides_by_window = has_quirk(site.op, Quirk::kDividesByWindow);
  const auto is_modest = [](int64_t number) { return number >= 0 && number <= INT32_MAX; };
  for (const size_t side : {0, 1}) {
    if (!is_modest(strides[side]) || !is_modest(paddings[side]) || !is_modest(window[side]))
      return invalid_attributes();
    int64_t start = -paddings[side];
    for (const PoolSpan& span : pool_spans(*attrs, side, x[2 + side], site.result()[2 + side])) {
      const int64_t begin = std::max<int64_t>(start, 0);
      const int64_t end = std::min(start + window[side], x[2 + side]);
      if (begin != span.begin || end != span.end) return wrong("the runtime pools other windows than Paddle does");
      if (!is_max && span.divisor != (divides_by_window ? window[side] : end - begin))
        return wrong("the runtime counts padding in another way when it averages");
      start += strides[side];
    }
  }
  return std::nullopt;
}

Fault resize_fault(const Site& site) {
  std::optional<Attributes> attrs = site.canonical_attrs();
  if (!attrs) return invalid_attributes();
  const OpType type = find_op_named(canonical_type(site.op.type))->type;
  if (type == ops::nearest_interp_v2 && !site.op.attrs.find("align_corners"))
    return refused("its shader does not compile without align_corners");
  if (Fault fault = channels_last_fault(site)) return fault;
  // The scale counts only if it gives the recorded size.
  const Floats scale = (*attrs)[attr::scales];
  const auto gives_size = [&](size_t side) {
    return !scale.empty() && to_int(static_cast<float>(site.padded()[2 + side]) *
                                    static_cast<float>(scale[side % scale.size()])) == site.result()[2 + side];
  };
  if (!gives_size(0) || !gives_size(1)) attrs->set("ratio_from_size", true);
  if (resizes_alike(type, *attrs, site.padded(), site.result(), Rounding::kExact)) return std::nullopt;
  return wrong("the runtime samples other positions than Paddle does");
}

Fault pad_fault(const Site& site) {
  const Attributes& attrs = site.op.attrs;
  const Ints paddings = attrs.get_or("paddings", Ints{});
  if (paddings.size() != 6) return invalid_attributes();
  if (lacks_decimal_point(attrs.find("value")) && attrs.get_or("value", 0.0) != 0)
    return refused("its shader does not compile with a whole number as its value");
  if (Fault fault = channels_last_fault(site)) return fault;
  if (paddings[4] != 0 || paddings[5] != 0) return wrong("the runtime does not pad the depth");
  const auto wraps_right = [&](size_t at, size_t axis) {
    return paddings[at] == 0 || (paddings[at] % site.padded()[axis] * 2 - 1) % site.padded()[axis] == 0;
  };
  if (attrs.get_or("mode", std::string()) != "circular" || (wraps_right(0, 3) && wraps_right(2, 2)))
    return std::nullopt;
  return wrong("the runtime's circular padding is off at the top and the left");
}

Fault batch_norm_fault(const Site& site) {
  const Attribute* epsilon = site.op.attrs.find("epsilon");
  if (!epsilon || lacks_decimal_point(epsilon))
    return refused("its shader does not compile without a fractional epsilon");
  if (Fault fault = channels_last_fault(site)) return fault;
  const int64_t channels = element_count(site.recorded("Scale"));
  if (channels > 1 && site.meant_axis(1) != 1)
    return wrong("the runtime takes the channels to be the third axis from the end");
  const std::optional<Texture> parameters = Texture::of(site.recorded("Scale"));
  return parameters && parameters->height == 1
             ? std::nullopt
             : Fault(wrong("the runtime reads its parameters from one row of a texture"));
}

}  // namespace pdopt::paddlejs
