#include "ops/geometry.h"

#include <algorithm>
#include <array>

#include "ops/family.h"

namespace pdopt {

std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b) {
  Shape result = with_leading_ones(a, rank(b));
  const Shape other = with_leading_ones(b, rank(a));
  for (size_t axis = 0; axis < result.size(); ++axis) {
    int64_t& dim = result[axis];
    const int64_t with = other[axis];
    if (dim == with || with == 1) continue;
    if (dim == 1 || (!is_known(dim) && is_known(with))) {
      dim = with;
    } else if (is_known(with)) {
      return std::nullopt;
    } else if (!is_known(dim)) {
      dim = kUnknown;  // Either may turn out to be 1.
    }
  }
  return result;
}

Window window_of(const Attributes& attrs, size_t side, int64_t input_size, int64_t kernel_size) {
  const Ints& paddings = attrs[attr::paddings];
  const int64_t dilation = attrs.find(attr::dilations) ? attrs[attr::dilations][side] : 1;
  Window window{kernel_size, attrs[attr::strides][side], dilation, paddings[2 * side], paddings[2 * side + 1]};
  if (attrs[attr::padding_algorithm] != "SAME") return window;
  window.dilation = 1;
  if (!is_known(input_size)) return window;
  const int64_t steps = (input_size + window.stride - 1) / window.stride;
  const int64_t total = std::max<int64_t>((steps - 1) * window.stride + kernel_size - input_size, 0);
  window.before = total / 2;
  window.after = total - window.before;
  return window;
}

Status check_window_attributes(const Attributes& attrs, size_t sides) {
  constexpr int64_t kLargest = 1 << 24;
  const auto check = [&](AttributeKey<Ints> key, size_t count, int64_t least) -> Status {
    if (!attrs.find(key)) return kOk;
    const Ints& values = attrs[key];
    const auto fits = [&](int64_t value) { return value >= least && value <= kLargest; };
    if (values.size() == count && std::ranges::all_of(values, fits)) return kOk;
    return invalid(cat(key.name, " cannot be ", values));
  };
  TRY(check(attr::strides, sides, 1));
  TRY(check(attr::dilations, sides, 1));
  TRY(check(attr::ksize, sides, 1));
  TRY(check(attr::paddings, 2 * sides, -kLargest));
  const Ints& paddings = attrs[attr::paddings];
  for (size_t side = 0; side < sides; ++side) {
    if (paddings[2 * side] < 0) return invalid(cat("paddings cannot be ", paddings));
  }
  if (is_one_of(attrs[attr::padding_algorithm], "EXPLICIT SAME")) return kOk;
  return invalid(cat("padding_algorithm cannot be ", quoted(attrs[attr::padding_algorithm])));
}

std::vector<PoolSpan> pool_spans(const Attributes& attrs, size_t side, int64_t input_size, int64_t output_size) {
  const Window window = window_of(attrs, side, input_size, attrs[attr::ksize][side]);
  const bool adaptive = attrs[attr::adaptive] || attrs[attr::global_pooling];
  std::vector<PoolSpan> spans;
  for (int64_t i = 0; i < output_size; ++i) {
    int64_t begin = i * window.stride - window.before;
    // Paddle bounds the window by the leading padding at both ends.
    int64_t end = std::min(begin + window.size, input_size + window.before);
    if (adaptive) {
      begin = i * input_size / output_size;
      end = ((i + 1) * input_size + output_size - 1) / output_size;
    }
    const int64_t padded_count = end - begin;
    begin = std::max<int64_t>(begin, 0);
    end = std::min(end, input_size);
    spans.push_back({begin, end, attrs[attr::exclusive] ? end - begin : padded_count});
  }
  return spans;
}

Resizing resizing_of(OpType op_type, const Attributes& attrs) {
  if (op_type != ops::resample) return op_type == ops::nearest_interp_v2 ? Resizing::kNearest : Resizing::kLinear;
  const std::string& mode = attrs[attr::mode];
  return mode == "nearest" ? Resizing::kNearest : mode == "cubic" ? Resizing::kCubic : Resizing::kLinear;
}

Blend blend_of(Resizing resizing, const ResizeTap& tap, int64_t input_size) {
  if (resizing != Resizing::kCubic) {
    return tap.weight == 0 ? Blend{{tap.low, 1}} : Blend{{tap.low, 1 - tap.weight}, {tap.high, tap.weight}};
  }
  // Keys' cubic convolution.
  constexpr float kA = -0.75F;
  Blend blend;
  for (const int offset : {-1, 0, 1, 2}) {
    const float d = std::abs(tap.weight - static_cast<float>(offset));
    const float share = d <= 1 ? ((kA + 2) * d - (kA + 3)) * d * d + 1 : ((kA * d - 5 * kA) * d + 8 * kA) * d - 4 * kA;
    blend.emplace_back(std::clamp<int64_t>(tap.low + offset, 0, input_size - 1), share);
  }
  return blend;
}

std::vector<ResizeTap> resize_taps(OpType op_type, const Attributes& attrs, size_t side, int64_t input_size,
                                   int64_t output_size) {
  // In float32 and in Paddle's order of operations: rounding decides which pixel is the nearest.
  const auto real = [](int64_t number) { return static_cast<float>(number); };
  const bool corners = attrs[attr::align_corners];
  float ratio = real(input_size) / real(output_size);
  if (attrs[attr::size].empty() && !attrs[attr::ratio_from_size]) {
    ratio = static_cast<float>(1.0 / static_cast<float>(attrs[attr::scales][side % attrs[attr::scales].size()]));
  }
  if (corners) ratio = real(input_size - 1) / real(std::max<int64_t>(output_size - 1, 1));
  if (output_size == 1 && (corners || !attrs.get_or(attr::centres_one, false))) ratio = 0;

  const Resizing resizing = resizing_of(op_type, attrs);
  const bool nearest = resizing == Resizing::kNearest;
  const bool half_pixel = !nearest && !corners && attrs[attr::align_mode] == 0;
  std::vector<ResizeTap> taps;
  for (int64_t i = 0; i < output_size; ++i) {
    if (resizing == Resizing::kCubic) {
      const float centre = corners ? ratio * real(i) : ratio * (real(i) + 0.5F) - 0.5F;
      taps.push_back({to_int(std::floor(centre)), 0, centre - std::floor(centre)});
      continue;
    }
    const float source = half_pixel ? std::max(ratio * (real(i) + 0.5F) - 0.5F, 0.0F) : ratio * real(i);
    const int64_t low = std::min(to_int(nearest && corners ? source + 0.5 : source), input_size - 1);
    taps.push_back({low, std::min(low + 1, input_size - 1), nearest ? 0 : source - real(low)});
  }
  return taps;
}

std::vector<SliceRange> slice_ranges(const Attributes& attrs, const Shape& input) {
  std::vector<SliceRange> ranges;
  for (const int64_t size : input) ranges.push_back({0, 1, size});
  const Ints& axes = attrs[attr::axes];
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = from_front(axes[i], rank(input));
    const int64_t size = input[axis];
    const int64_t step = attrs[attr::strides].empty() ? 1 : attrs[attr::strides][i];
    const int64_t lowest = step > 0 ? 0 : -1;
    const auto position = [&](int64_t index) { return std::clamp(from_front(index, size), lowest, size + lowest); };
    const int64_t start = position(attrs[attr::starts][i]);
    // x[-1] arrives as -1:0.
    const bool last_alone = attrs[attr::starts][i] == -1 && attrs[attr::ends][i] == 0 && step == 1 &&
                            std::ranges::count(attrs[attr::decrease_axis], axes[i]) > 0;
    const int64_t distance = ((last_alone ? size : position(attrs[attr::ends][i])) - start) * (step > 0 ? 1 : -1);
    ranges[axis] = {start, step, distance <= 0 ? 0 : (distance - 1) / std::abs(step) + 1};
  }
  return ranges;
}

Ints pad_sources(const Attributes& attrs, int64_t axis, int64_t input_size) {
  const Ints& paddings = attrs[attr::paddings];
  const std::string& mode = attrs[attr::mode];
  const auto source = [&](int64_t at) -> int64_t {
    if (at >= 0 && at < input_size) return at;
    if (mode == "reflect") return at < 0 ? -at : 2 * (input_size - 1) - at;
    if (mode == "replicate") return at < 0 ? 0 : input_size - 1;
    if (mode == "circular") return (at % input_size + input_size) % input_size;
    return -1;
  };
  Ints sources;
  for (int64_t at = -paddings[2 * axis]; at < input_size + paddings[2 * axis + 1]; ++at) sources.push_back(source(at));
  return sources;
}

Ints reduced_axes(const Attributes& attrs, int64_t rank) {
  const Ints& listed = attrs[attr::dim];
  Ints axes = iota(rank);
  if (attrs[attr::reduce_all] || listed.empty()) return axes;
  std::erase_if(axes, [&](int64_t axis) {
    return std::ranges::none_of(listed, [&](int64_t each) { return from_front(each, rank) == axis; });
  });
  return axes;
}

int64_t shuffle_factor(const Attributes& attrs) { return attrs[AttributeKey<int64_t>{attrs.begin()->name}]; }

SplitTranspose shuffle_as_transpose(OpType op_type, const Attributes& attrs, const Shape& input) {
  const int64_t by = shuffle_factor(attrs);
  const auto [n, c, h, w] = std::array{input[0], input[1], input[2], input[3]};
  if (op_type == ops::shuffle_channel) return {{n, by, c / by, h, w}, {0, 2, 1, 3, 4}};
  if (op_type == ops::pixel_shuffle) return {{n, c / (by * by), by, by, h, w}, {0, 1, 4, 2, 5, 3}};
  return {{n, c, h / by, by, w / by, by}, {0, 1, 3, 5, 2, 4}};
}

}  // namespace pdopt
