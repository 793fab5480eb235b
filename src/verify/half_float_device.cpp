#include "verify/half_float_device.h"

#include <algorithm>
#include <cmath>

#include "base/half.h"
#include "ops/difference.h"
#include "packing/error_meter.h"
#include "verify/choices.h"

namespace pdopt {
namespace {

// A value that is too large becomes infinity on some devices, and NaN on others.
float as_half(float value) {
  const float rounded = half_value(half_bits(value));
  return std::isinf(rounded) && std::isfinite(value) ? NAN : rounded;
}

Tensor as_stored(const Tensor& tensor) {
  if (tensor.dtype() != DType::kFloat32) return tensor;
  Tensor stored(tensor.type());
  std::ranges::transform(tensor.floats(), stored.mutable_floats().begin(), as_half);
  return stored;
}

// What storing alone does to a tensor, if that is more than rounding.
std::optional<Breakage> harm_of_storing(Name name, const Tensor& tensor, const Tensor& stored) {
  const double difference = relative_difference(tensor, stored);
  if (difference <= kNotableHalfError) return std::nullopt;
  return Breakage{name, std::isinf(difference) ? "has values above 65504" : "has only values too small for them"};
}

}  // namespace

HalfFloatDevice::HalfFloatDevice(Graph& graph, const RuntimeFile& file)
    : graph_(graph), outputs_(measured_outputs(graph_)), file_(file) {
  std::vector<bool> is_listed(graph_.value_id_limit());
  for (const Op* op : graph_.sorted_ops()) {
    for (const Operand& operand : op->inputs) {
      Value* value = operand.value;
      if (!value->data || is_listed[value->id]) continue;
      is_listed[value->id] = true;
      weights_.push_back({value, *value->data, as_stored(*value->data)});
      if (!broken_weight_) broken_weight_ = harm_of_storing(value->name, *value->data, weights_.back().stored);
    }
  }
}

Result<HalfFloatTrial> HalfFloatDevice::try_input(const std::vector<Tensor>& inputs) {
  const Run exact = TRY(run_exactly(inputs));
  if (exact.trace.unevaluated) return *exact.trace.unevaluated;
  const Run actual = TRY(run_in_half_floats(inputs));
  HalfFloatTrial trial;
  for (size_t i = 0; i < std::min(exact.outputs.size(), actual.outputs.size()); ++i) {
    trial.outputs.push_back(
        {largest_magnitude(exact.outputs[i]), relative_difference(exact.outputs[i], actual.outputs[i])});
  }
  trial.changed_choices = changes_in_choices(graph_, exact.trace, actual.trace).share();
  const auto is_notable = [](const HalfFloatTrial::Output& output) { return output.error > kNotableHalfError; };
  if (std::ranges::any_of(trial.outputs, is_notable)) trial.breakage = first_breakage(exact, actual);
  return trial;
}

Result<HalfFloatDevice::Run> HalfFloatDevice::run_exactly(const std::vector<Tensor>& inputs) {
  for (const Weight& weight : weights_) weight.value->data = weight.exact;
  Run run;
  run.trace = TRY(trace(graph_, inputs, [&](const Value& value, const Tensor& tensor) {
    if (outputs_.contains(&value)) run.outputs.push_back(tensor);
  }));
  return run;
}

Result<HalfFloatDevice::Run> HalfFloatDevice::run_in_half_floats(const std::vector<Tensor>& inputs) {
  for (const Weight& weight : weights_) weight.value->data = weight.stored;
  Run run;
  run.trace = TRY(trace(graph_, {as_stored(inputs.front())}, [&](const Value& value, Tensor& tensor) {
    if (file_.has_texture(value.name)) {
      const Tensor stored = as_stored(tensor);
      if (!run.breakage) run.breakage = harm_of_storing(value.name, tensor, stored);
      tensor = stored;
    }
    if (outputs_.contains(&value)) run.outputs.push_back(tensor);
  }));
  return run;
}

// The earlier of a tensor that cannot be stored and one that comes out wrong.
std::optional<Breakage> HalfFloatDevice::first_breakage(const Run& exact, const Run& actual) const {
  const std::optional<Name> wrong = compare(exact.trace, actual.trace, kNotableHalfError).first_mismatch;
  for (const Trace::Entry& entry : actual.trace.entries) {
    if (actual.breakage && entry.name == actual.breakage->tensor) return actual.breakage;
    if (entry.name == wrong) break;
  }
  if (broken_weight_ || !wrong) return broken_weight_;
  return Breakage{*wrong, "is the first to be off by over 1%"};
}

}  // namespace pdopt
