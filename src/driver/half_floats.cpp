#include "driver/half_floats.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "driver/sample_inputs.h"
#include "driver/trace.h"
#include "ops/difference.h"
#include "ops/op_def.h"
#include "packing/error_meter.h"

namespace pdopt {
namespace {

// Another input can easily show twice as much, and from 0.02 on users notice.
constexpr double kNotableError = 0.01;
constexpr float kLargestHalf = 65504;
constexpr float kSmallestNormalHalf = 0x1p-14F;
constexpr float kLargestExactInteger = 2048;

// A value that is too large becomes infinity on some devices, and NaN on others.
float as_half(float value) {
  constexpr uint32_t kDroppedBits = 0x1FFF;
  constexpr float kFinestStep = 0x1p-24F;
  if (!std::isfinite(value)) return value;
  if (std::abs(value) < kSmallestNormalHalf) return std::nearbyint(value / kFinestStep) * kFinestStep;
  const auto bits = std::bit_cast<uint32_t>(value);
  const auto rounded = std::bit_cast<float>((bits + kDroppedBits / 2 + (bits >> 13 & 1)) & ~kDroppedBits);
  return std::abs(rounded) > kLargestHalf ? NAN : rounded;
}

Tensor as_stored(const Tensor& tensor) {
  if (tensor.dtype() != DType::kFloat32) return tensor;
  Tensor stored(tensor.type());
  std::ranges::transform(tensor.floats(), stored.mutable_floats().begin(), as_half);
  return stored;
}

struct Breakage {
  Name tensor;
  std::string_view how;
};

// What storing alone does to a tensor, if that is more than rounding.
std::optional<std::string_view> harm_of_storing(const Tensor& tensor, const Tensor& stored) {
  const double difference = relative_difference(tensor, stored);
  if (difference <= kNotableError) return std::nullopt;
  return std::isinf(difference) ? "has values above 65504" : "has only values too small for them";
}

// A position is wrong if it is off by one, however small a share of the largest that is.
std::optional<Diagnostic> find_rounded_positions(const Graph& graph) {
  for (const Op* op : graph.sorted_ops()) {
    if (!has_trait(op, Trait::kFindsPosition)) continue;
    const int64_t count =
        element_count(op->input()->shape()) / std::max<int64_t>(element_count(op->result()->shape()), 1);
    if (count - 1 <= static_cast<int64_t>(kLargestExactInteger)) continue;
    return in_op(
        op->name(), op->result()->name,
        warning("half-float-error",
                cat("it picks one of ", count, " positions, and devices that store half floats round those above 2048"))
            .with(remedy::cut_before({op->input()->name})));
  }
  return std::nullopt;
}

class HalfFloatDevice {
 public:
  explicit HalfFloatDevice(Loaded& loaded)
      : graph_(loaded.model.graph), outputs_(measured_outputs(graph_)), document_(loaded.paddlejs->document) {}

  struct Run {
    Trace trace;
    std::vector<Tensor> outputs;
    std::optional<Breakage> breakage;
  };

  Result<Run> run_exactly(const TestInput& input) const {
    Run run;
    run.trace = TRY(trace(graph_, input.tensors, [&](const Value& value, const Tensor& tensor) {
      if (outputs_.contains(&value)) run.outputs.push_back(tensor);
    }));
    return run;
  }

  void round_weights() {
    for (const Op* op : graph_.sorted_ops()) {
      for (const Operand& operand : op->inputs) {
        Value& weight = *operand.value;
        if (!weight.data) continue;
        const Tensor stored = as_stored(*weight.data);
        const auto harm = harm_of_storing(*weight.data, stored);
        if (harm && !broken_weight_) broken_weight_ = {weight.name, *harm};
        weight.data = stored;
      }
    }
  }

  Result<Run> run_in_half_floats(const TestInput& input) const {
    Run run;
    run.trace = TRY(trace(graph_, {as_stored(input.tensors.front())}, [&](const Value& value, Tensor& tensor) {
      // The steps inside one shader have no var, and no texture.
      if (document_.find_var(value.name)) {
        const Tensor stored = as_stored(tensor);
        const auto harm = run.breakage ? std::nullopt : harm_of_storing(tensor, stored);
        if (harm) run.breakage = {value.name, *harm};
        tensor = stored;
      }
      if (outputs_.contains(&value)) run.outputs.push_back(tensor);
    }));
    return run;
  }

  // The earlier of a tensor that cannot be stored and one that comes out wrong.
  std::optional<Breakage> first_breakage(const Run& exact, const Run& actual) const {
    const std::optional<Name> wrong = compare(exact.trace, actual.trace, kNotableError).first_mismatch;
    for (const Trace::Entry& entry : actual.trace.entries) {
      if (actual.breakage && entry.name == actual.breakage->tensor) return actual.breakage;
      if (entry.name == wrong) break;
    }
    if (broken_weight_ || !wrong) return broken_weight_;
    return Breakage{*wrong, "is the first to be off by over 1%"};
  }

 private:
  Graph& graph_;
  std::set<const Value*> outputs_;
  const paddlejs::Document& document_;
  std::optional<Breakage> broken_weight_;
};

Result<double> measure_half_floats(Loaded& loaded, std::span<const Tensor> samples, Diagnostics& diagnostics) {
  const Graph& graph = loaded.model.graph;
  const std::vector<TestInput> inputs = TRY(test_inputs(graph, samples, {Picture::kWaves, Picture::kPrint}));
  HalfFloatDevice device(loaded);
  std::vector<HalfFloatDevice::Run> exact;
  for (const TestInput& input : inputs) exact.push_back(TRY(device.run_exactly(input)));
  if (const std::optional<Diagnostic>& gap = exact.front().trace.unevaluated) return *gap;
  device.round_weights();

  double worst = 0;
  std::string figures;
  std::optional<Breakage> breakage;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const HalfFloatDevice::Run actual = TRY(device.run_in_half_floats(inputs[i]));
    double error = 0;
    for (size_t output = 0; output < std::min(exact[i].outputs.size(), actual.outputs.size()); ++output) {
      error = std::max(error, relative_difference(exact[i].outputs[output], actual.outputs[output]));
    }
    figures += cat(i == 0 ? "" : ", ", std::round(error * 1000) / 1000, " (", inputs[i].name, ")");
    if (error > std::max(worst, kNotableError)) breakage = device.first_breakage(exact[i], actual);
    worst = std::max(worst, error);
  }
  if (worst <= kNotableError) return worst;
  const std::string message =
      cat("on devices that store half floats, as many phones do, the answer ",
          std::isinf(worst) ? "is no longer finite" : cat("is off by ", figures, " of its largest value"),
          breakage ? cat("; ", quoted(breakage->tensor), " ", breakage->how) : "");
  diagnostics.push_back(about_tensor(
      breakage ? breakage->tensor : Name(),
      warning("half-float-error", message, "Test on such a device, and do not set webgl_force_half_float_texture.")
          .noting("error", std::isinf(worst) ? Datum() : worst)));
  return worst;
}

}  // namespace

std::optional<double> try_half_floats(Loaded loaded, std::span<const Tensor> samples, Diagnostics& diagnostics) {
  if (std::optional<Diagnostic> rounded = find_rounded_positions(loaded.model.graph)) diagnostics.push_back(*rounded);
  const Result<double> error = measure_half_floats(loaded, samples, diagnostics);
  return error ? std::optional(*error) : std::nullopt;
}

}  // namespace pdopt
