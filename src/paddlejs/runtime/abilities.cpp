#include "paddlejs/runtime/abilities.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>

#include "ops/inference.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {
namespace {

// Where the shader samples, along one side.
class ShaderSampler {
 public:
  ShaderSampler(const Attributes& attrs, bool nearest, int64_t from, int64_t to)
      : nearest_(nearest),
        corners_(attrs[attr::align_corners]),
        half_pixel_(!corners_ && attrs[attr::align_mode] == 0),
        last_(real(from - 1)),
        scale_(corners_ ? real(to - 1) / last_ : real(to) / real(from)) {}

  bool hits(const ResizeTap& tap, int64_t index, bool by_reciprocal) const {
    return std::abs(position(real(index), by_reciprocal) - std::min(real(tap.low) + tap.weight, last_)) < 1e-3;
  }

 private:
  static float real(int64_t number) { return static_cast<float>(number); }

  float position(float index, bool by_reciprocal) const {
    const auto divided = [&](float number) { return by_reciprocal ? number * (1 / scale_) : number / scale_; };
    if (nearest_) return std::floor(divided(index) + (corners_ ? 0.5F : 0));
    return std::min(half_pixel_ ? std::max(divided(index + 0.5F) - 0.5F, 0.0F) : divided(index), last_);
  }

  bool nearest_;
  bool corners_;
  bool half_pixel_;
  float last_;
  float scale_;
};

bool may_pick_positions(const Op& op) {
  if (op.type == ops::pool2d) return op.attrs[attr::adaptive];
  if (op.type == ops::pad) return op.attrs[attr::mode] != "constant";
  if (op.type == ops::slice) return std::ranges::any_of(op.attrs[attr::strides], [](int64_t step) { return step < 0; });
  if (op.type == ops::gather) return true;
  return has_trait(&op, Trait::kResizes) && is_static(op.input()->shape()) && is_static(op.result()->shape()) &&
         !has_attribute_operands(op) &&
         !resizes_alike(op.type, op.attrs, op.input()->shape(), op.result()->shape(), Rounding::kAnyGpu);
}

}  // namespace

bool is_free_reshape(const Op& op) {
  return has_trait(&op, Trait::kReshapes) && op.unknown_attrs.empty() && op.input()->rank() != op.result()->rank() &&
         without_leading_ones(op.input()->shape()) == without_leading_ones(op.result()->shape());
}

const Value* oversized_tensor(const Op& op) {
  constexpr int64_t kMostPositions = 1 << 16;
  const auto is_too_large = [](const Value* value) { return element_count(value->shape()) > kTextureValues; };
  if (const auto input = std::ranges::find_if(op.inputs, is_too_large, &Operand::value); input != op.inputs.end())
    return input->value;
  if (const auto result = std::ranges::find_if(op.results, is_too_large); result != op.results.end()) return *result;
  const auto is_too_long = [](int64_t size) { return size > kMostPositions; };
  return std::ranges::any_of(op.result()->shape(), is_too_long) && may_pick_positions(op) ? op.result() : nullptr;
}

std::optional<OperandSpelling> operand_spelling(OpType type, const Shape& x, const Shape& y) {
  const bool clamps = type == ops::elementwise_mul || type == ops::elementwise_div;
  if (rank(x) != 4 || rank(y) != 4 || (clamps && !can_be_factor(y))) return std::nullopt;
  // A single value is found wherever a shader looks for it.
  if (x == y || element_count(x) == 1 || element_count(y) == 1) return OperandSpelling{y, -1};
  if (broadcast_shapes(x, y) != x) return std::nullopt;
  // These two stop at the operand's edge along every axis but the first.
  if (clamps) return OperandSpelling{x[0] == y[0] ? y : Shape(y.begin() + 1, y.end()), -1};

  // The others need the operand to match a run of X's axes.
  const Shape trailing = without_leading_ones(y);
  const int64_t first = 4 - rank(trailing);
  if (std::equal(trailing.begin(), trailing.end(), x.begin() + first)) return OperandSpelling{trailing, -1};
  Shape run = trailing;
  while (run.back() == 1) run.pop_back();
  if (std::equal(run.begin(), run.end(), x.begin() + first)) return OperandSpelling{run, first};
  return std::nullopt;
}

std::optional<Divisor> average_divisor(const Op& pool) {
  bool real_values = true;
  bool whole_window = true;
  for (const size_t side : {0, 1}) {
    for (const PoolSpan& span :
         pool_spans(pool.attrs, side, pool.input()->shape()[2 + side], pool.result()->shape()[2 + side])) {
      real_values = real_values && span.divisor == span.end - span.begin;
      whole_window = whole_window && span.divisor == pool.attrs[attr::ksize][side];
    }
  }
  if (real_values) return Divisor::kRealValues;
  return whole_window ? std::optional(Divisor::kWholeWindow) : std::nullopt;
}

bool resizes_alike(OpType type, const Attributes& attrs, const Shape& from, const Shape& to, Rounding rounding) {
  for (const size_t side : {0, 1}) {
    const int64_t input = from[2 + side];
    const int64_t output = to[2 + side];
    if (attrs[attr::align_corners] && output == 1) return false;  // The shader divides by zero.
    const std::vector<ResizeTap> taps = resize_taps(type, attrs, side, input, output);
    const ShaderSampler shader(attrs, type == ops::nearest_interp_v2, input, output);
    for (int64_t i = 0; i < output; ++i) {
      if (!shader.hits(taps[i], i, false) || (rounding == Rounding::kAnyGpu && !shader.hits(taps[i], i, true)))
        return false;
    }
  }
  return true;
}

// The shader keeps repeated ratios, and takes the root of a ratio twice in the other order of boxes.
bool computes_prior_boxes(const Attributes& attrs) {
  Floats ratios = attrs[attr::aspect_ratios];
  std::erase(ratios, 1.0);
  const size_t large_sizes = attrs[attr::max_sizes].size();
  if (large_sizes > 0 &&
      (large_sizes != attrs[attr::min_sizes].size() || (attrs[attr::min_max_aspect_ratios_order] && !ratios.empty()))) {
    return false;
  }
  for (size_t i = 0, listed = ratios.size(); attrs[attr::flip] && i < listed; ++i) ratios.push_back(1 / ratios[i]);
  std::ranges::sort(ratios);
  return std::ranges::adjacent_find(ratios, [](double a, double b) { return b - a < 1e-6; }) == ratios.end();
}

bool reaches_shaders(Word attribute) {
  return is_one_of(
      attribute,
      "act_type active_function adaptive align_corners align_mode axis bias bias_after_scale bias_value dilations dim "
      "factor flatten global_pooling groups ispacked ksize mode multi_value num offset out_dtype padding_algorithm "
      "paddings "
      "pooling_type runtime scale sections slope strides threshold trans_x trans_y transpose_X transpose_Y value "
      "x_num_col_dims y_num_col_dims");
}

Attribute shader_number(double value, bool needs_point) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  constexpr double kWrittenWithExponent = 1e21;
  value = std::clamp(value, -kLargest, kLargest) + 0.0;  // Adding zero turns -0 into 0.
  const bool reads_as_integer = value == std::trunc(value) && std::abs(value) < kWrittenWithExponent;
  if (!reads_as_integer || (!needs_point && std::abs(value) <= INT32_MAX)) return value;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.8e", value);
  return std::string(text.data());
}

bool fits_textures(const Graph& graph) {
  const auto is_oversized = [](const Op* op) { return op->def && oversized_tensor(*op); };
  const auto fits = [](const Value* input) { return element_count(input->shape()) <= kTextureValues; };
  return std::ranges::all_of(graph.inputs(), fits) && std::ranges::none_of(graph.sorted_ops(), is_oversized);
}

}  // namespace pdopt::paddlejs
