// Paddle's quantizers. A tensor's `scale` is the magnitude that its largest code stands for, and the "fake" ones keep
// their codes in floats. Weights become int8 constants, and what is rounded as the model runs goes through to_int8.
#include <algorithm>
#include <cmath>

#include "importer/expansion.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

bool holds_codes(const Tensor& values) {
  for (int64_t i = 0; i < values.size(); ++i) {
    if (values.at(i) != std::trunc(values.at(i)) || values.at(i) < INT8_MIN || values.at(i) > INT8_MAX) return false;
  }
  return true;
}

// The same codes as int8, if they are known to fit.
Expr narrowed(Expr codes) {
  const Value* value = codes.value();
  const Op* maker = value->producer;
  if (maker && maker->type == ops::cast && maker->input()->dtype() == DType::kInt8)
    return codes.formula().of(maker->input());
  return value->data && holds_codes(*value->data) ? codes.cast(DType::kInt8) : codes;
}

class Quantizer {
 public:
  // With an axis of -1, one scale serves the whole tensor.
  Quantizer(Expansion& e, int64_t axis, int64_t default_rounding)
      : e_(e),
        axis_(axis),
        largest_(std::exp2(e.take("bit_length", 8.0) - 1) - 1),
        to_even_(e.take("round_type", default_rounding) == 0) {}

  double largest_code() const { return largest_; }

  Expr largest_magnitudes(Expr x) const {
    Ints others = iota(x.rank());
    if (axis_ >= 0) std::erase(others, x.axis(axis_));
    return (others.empty() ? x.apply(ops::abs) : x.apply(ops::abs).reduce(ops::reduce_max, others)).flatten();
  }

  // to_int8 rounds halves to even. Where Paddle rounds them away from zero, it is used only unless `is_strict`: a
  // computed value is next to never a half, and runtimes know to_int8 for what it is.
  Expr codes(Expr x, Expr scale, bool is_strict) const {
    const Expr wide = spread(scale, x);
    const Expr clipped = to_even_ ? x : greatest(least(x, wide), wide * -1);
    const std::optional<Tensor> known = known_values(scale.cast(DType::kFloat32).value());
    const bool has_steps = known && std::ranges::all_of(known->floats(), [](float each) { return each > 1e-30F; });
    if (largest_ == INT8_MAX && has_steps && !x.value()->is_weight() && (to_even_ || !is_strict)) {
      const bool is_one = known->size() == 1 && !to_even_;
      return stepped(ops::to_int8,
                     is_one ? x.apply(ops::clip, {{attr::min, -known->at(0)}, {attr::max, known->at(0)}}) : clipped,
                     scale);
    }
    const Expr factor = 1 / choose(wide <= 1e-30, wide + 1e-6, wide) * largest_;
    const Expr rounded = (clipped * factor).apply(ops::round, {{attr::to_even, to_even_}});
    const Expr whole =
        to_even_ ? rounded.apply(ops::clip, {{attr::min, -largest_ - 1}, {attr::max, largest_}}) : rounded;
    return largest_ <= INT8_MAX ? whole.cast(DType::kInt8) : whole;
  }

  Expr values(Expr given, Expr scale) const {
    const Expr codes = narrowed(given);
    return codes.dtype() == DType::kInt8 ? stepped(ops::from_int8, codes, scale)
                                         : codes * (spread(scale, codes) / largest_);
  }

 private:
  Expr spread(Expr scale, Expr x) const {
    return axis_ < 0 ? scale.reshape({})
                     : scale.flatten().unsqueeze(Ints(std::max<int64_t>(x.rank() - 1 - x.axis(axis_), 0), 1));
  }

  Expr stepped(OpType type, Expr x, Expr scale) const {
    const Expr step = (axis_ < 0 ? scale.reshape({}) : scale.flatten()).cast(DType::kFloat32) / largest_;
    return e_.op(type, {{"X", x.value()}, {"Step", step.value()}}, {{attr::axis, std::max<int64_t>(axis_, 0)}});
  }

  Expansion& e_;
  int64_t axis_;
  double largest_;
  bool to_even_;
};

enum class Scale : uint8_t { kStored, kOfTensor, kOfChannels };

// The results are the codes, or with `kRestores` the values that they stand for, and the scale.
template <Scale kScale, bool kRestores>
Exprs fake_quantize(Expansion& e) {
  const Quantizer quantizer(e, kScale == Scale::kOfChannels ? e.take<int64_t>("quant_axis", 0) : -1, 1);
  const Expr scale =
      kScale == Scale::kStored || e.has("InScale") ? e.in("InScale") : quantizer.largest_magnitudes(e.in());
  const Expr codes = quantizer.codes(e.in(), scale, false);
  return {(kRestores ? quantizer.values(codes, scale) : codes).cast(e.in().dtype()), scale};
}

// These follow a layer that has multiplied codes by codes. Its weights are then stored as the int8 that they are.
Expr sums_of_codes(Expansion& e) {
  const Op* layer = e.in().value()->producer;
  if (!has_trait(layer, Trait::kLayer)) return e.in();
  OpSpec spec = *layer;
  for (Operand& operand : spec.inputs) {
    const Expr codes = narrowed(e.of(operand.value));
    if (codes.dtype() != DType::kInt8 || operand.value->dtype() != DType::kFloat32 || operand.slot == "Bias") continue;
    operand.value =
        e.op(ops::from_int8, {{"X", codes.value()}, {"Step", e.scalar(1, DType::kFloat32).value()}}).value();
  }
  return e.add(std::move(spec)).front();
}

Exprs fake_dequantize(Expansion& e) {
  return {sums_of_codes(e) * (e.in("Scale").reshape({}) / e.take("max_range", 127.0))};
}

// The first scale is the weights', and a second the input's.
Exprs fake_dequantize_by_channel(Expansion& e) {
  const Exprs scales = e.list("Scales");
  const Floats bits = e.take("quant_bits", Floats{8});
  const auto weight_axis = e.take<int64_t>("quant_axis", 0);
  const auto result_axis = e.take<int64_t>("x_num_col_dims", 1);
  if (!e.require(scales.size() <= 2 && bits.size() >= scales.size(), "it needs one or two scales, each with its bits"))
    return {};
  Expr factor = scales[0].flatten() / (std::exp2(bits[0] - 1) - 1);
  if (scales.size() == 2) factor = factor * (scales[1].reshape({}) / (std::exp2(bits[1] - 1) - 1));
  const Expr x = sums_of_codes(e);
  return {x * factor.unsqueeze(Ints(
                  std::max<int64_t>(x.rank() - 1 - x.axis(scales.size() == 2 ? result_axis : weight_axis), 0), 1))};
}

// Paddle has a ZeroPoint, but never reads it.
template <bool kRestores>
Exprs linear(Expansion& e) {
  const Quantizer quantizer(e, e.take<int64_t>("quant_axis", 0), 0);
  const double largest = quantizer.largest_code();
  const Expr scale = e.in("Scale");
  e.require(e.take("qmax", largest) <= std::max(largest, 127.0), "floats of 8 bits are not supported");
  if (e.take("only_observer", false)) return {e.in().apply(ops::assign)};
  return {(kRestores ? quantizer.values(e.in(), scale) : quantizer.codes(e.in(), scale, true)).cast(scale.dtype())};
}

constexpr Word kTrainingState = "moving_rate window_size InAccum InState InScales Iter";
constexpr Word kLinearState = "moving_rate InAccum InState ZeroPoint qmin";
constexpr std::string_view kWithScale = "Out OutScale";

}  // namespace

std::span<const ExpansionDef> quantization_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"dequantize_linear", linear<true>, kLinearState},
      {"fake_channel_wise_dequantize_max_abs", fake_dequantize_by_channel},
      {"fake_channel_wise_quantize_abs_max", fake_quantize<Scale::kOfChannels, false>, "", kWithScale},
      {"fake_channel_wise_quantize_dequantize_abs_max", fake_quantize<Scale::kOfChannels, true>, "", kWithScale},
      {"fake_dequantize_max_abs", fake_dequantize},
      {"fake_quantize_abs_max", fake_quantize<Scale::kOfTensor, false>, "", kWithScale},
      {"fake_quantize_dequantize_abs_max", fake_quantize<Scale::kOfTensor, true>, "", kWithScale},
      {"fake_quantize_dequantize_moving_average_abs_max", fake_quantize<Scale::kStored, true>, kTrainingState,
       kWithScale},
      {"fake_quantize_moving_average_abs_max fake_quantize_range_abs_max", fake_quantize<Scale::kStored, false>,
       kTrainingState, kWithScale},
      {"moving_average_abs_max_scale", [](Expansion& e) -> Exprs { return {e.in().apply(ops::assign)}; },
       kTrainingState},
      {"quantize_linear", linear<false>, kLinearState},
  };
  return kAll;
}

}  // namespace pdopt
