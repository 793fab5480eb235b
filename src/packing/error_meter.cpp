#include "packing/error_meter.h"

#include <algorithm>
#include <cmath>

#include "ops/difference.h"
#include "ops/effort.h"
#include "ops/op_def.h"

namespace pdopt {
namespace {

// Scattered rather than strided, as a stride could fall in step with a dimension.
std::vector<float> some_values(const Tensor& tensor) {
  constexpr int64_t kMost = 8192;
  constexpr int64_t kLargePrime = 2654435761;
  std::vector<float> values(std::min(tensor.size(), kMost));
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<float>(tensor.at(static_cast<int64_t>(i) * kLargePrime % tensor.size()));
  }
  return values;
}

double relative_rms(const std::vector<float>& exact, const std::vector<float>& actual) {
  if (exact.size() != actual.size()) return INFINITY;
  double error = 0;
  double size = 0;
  for (size_t i = 0; i < exact.size(); ++i) {
    error += std::pow(distance_between(exact[i], actual[i]), 2);
    if (std::isfinite(exact[i])) size += std::pow(double{exact[i]}, 2);
  }
  return std::sqrt(error / (size == 0 ? 1 : size));
}

bool is_all_nan(const Tensor& tensor) {
  return tensor.dtype() == DType::kFloat32 && tensor.size() > 0 &&
         std::ranges::all_of(tensor.floats(), [](float value) { return std::isnan(value); });
}

// ONNX builds a detector's rows from many nodes, whose sizes and order change with the slightest error. For each value
// that comes after a suppression, by its id, this gives what the choices before it were first made from.
std::map<uint32_t, std::set<const Value*>> candidates_of_detections(const Graph& graph) {
  std::map<uint32_t, std::set<const Value*>> candidates;
  std::set<uint32_t> detections;
  for (const Op* op : graph.sorted_ops()) {
    std::set<const Value*> behind;
    bool detects = has_trait(op, Trait::kSuppresses);
    for (const Operand& operand : op->inputs) {
      const auto earlier = candidates.find(operand.value->id);
      if (earlier != candidates.end()) behind.insert(earlier->second.begin(), earlier->second.end());
      if (earlier == candidates.end() && has_trait(op, Trait::kChooses)) behind.insert(operand.value);
      detects = detects || detections.contains(operand.value->id);
    }
    for (const Value* result : op->results) {
      if (!behind.empty()) candidates[result->id] = behind;
      if (detects) detections.insert(result->id);
    }
  }
  std::erase_if(candidates, [&](const auto& entry) { return !detections.contains(entry.first); });
  return candidates;
}

}  // namespace

const Op* source_of_output(const Op* fetch) {
  const Op* source = fetch->input()->producer;
  while (has_trait(source, Trait::kReshapes) || (source && source->is(ops::cast, ops::transpose2, ops::scale))) {
    source = source->input()->producer;
  }
  return source;
}

std::set<const Value*> measured_outputs(const Graph& graph) {
  std::set<const Value*> outputs;
  const auto candidates = candidates_of_detections(graph);
  for (const Op* fetch : graph.outputs()) {
    if (const auto found = candidates.find(fetch->input()->id); found != candidates.end()) {
      outputs.insert(found->second.begin(), found->second.end());
      continue;
    }
    const Op* source = source_of_output(fetch);
    const bool is_choice = has_trait(source, Trait::kChooses);
    for (const Operand& operand : (is_choice ? source : fetch)->inputs) outputs.insert(operand.value);
  }
  return outputs;
}

Result<ErrorMeter> ErrorMeter::of(ReadBack read_back, const std::vector<Tensor>& exact_weights,
                                  const InputMaker& make_inputs, std::function<void(int64_t evaluations)> progress) {
  ErrorMeter meter;
  meter.read_back_ = std::move(read_back);
  meter.progress_ = std::move(progress);
  const Model exact = TRY(meter.read_back_(exact_weights));
  meter.inputs_ = TRY(make_inputs(exact.graph));
  for (size_t i = 0; i < exact.graph.inputs().size(); ++i)
    meter.note_uses(*exact.graph.inputs()[i], meter.inputs_.front()[i]);
  for (size_t input = 0; input < meter.inputs_.size(); ++input) {
    meter.exact_.push_back(
        TRY(meter.take_readings(exact.graph, input, std::bind_front(&ErrorMeter::note_uses, &meter))));
  }
  // No change in the weights can be seen in an output that is NaN whatever the input.
  const auto has_blind_output = [](const Readings& readings) {
    return std::ranges::any_of(readings.outputs, is_all_nan);
  };
  if (!meter.gap() && std::ranges::all_of(meter.exact_, has_blind_output)) {
    meter.exact_.front().gap = error("cannot-evaluate", "an output that is NaN for every input");
  }
  return meter;
}

void ErrorMeter::note_uses(const Value& value, const Tensor& tensor) {
  for (const Use& use : value.uses) {
    const Value* weight = is_layer(*use.op) && use.op->input() == &value ? weight_of(*use.op) : nullptr;
    if (weight && !uses_.get(weight->name)) uses_[weight->name] = observed_use(*use.op, tensor);
  }
  const Value* weight = value.producer && is_layer(*value.producer) ? weight_of(*value.producer) : nullptr;
  const auto would_gain = [&](const Use& use) {
    const Value* bias = use.op->input("Bias");
    return pays_for_int8(*use.op) && use.op->inputs[use.operand].slot == weight_slot(*use.op) && (!bias || bias->data);
  };
  if (!weight || !std::ranges::all_of(weight->uses, would_gain)) return;
  auto& [shape, work] = int8_work_[weight->name];
  shape = weight->shape();
  work +=
      static_cast<double>(tensor.size()) * products_per_value(*value.producer) / static_cast<double>(inputs_.size());
}

double ErrorMeter::int8_work(Name weight, const Shape& shape) const {
  return int8_work_.get(weight).first == shape ? int8_work_.get(weight).second : 0;
}

WeightUse ErrorMeter::use_of(Name weight, const Shape& shape) const {
  return uses_.get(weight).value_or(assumed_use(shape));
}

Result<ErrorMeter::Readings> ErrorMeter::take_readings(const Graph& graph, size_t input,
                                                       const EvaluationObserver& observer, const Int8ByName& int8) {
  progress_(evaluations_++);
  const std::set<const Value*> outputs = measured_outputs(graph);
  Readings readings;
  std::vector<bool> seen(graph.value_id_limit());
  const auto in_int8 = [&](const Op& op, const Tensor& x) -> std::optional<Result<Tensor>> {
    const Value* weight = is_layer(op) ? weight_of(op) : nullptr;
    if (!weight || !int8.get(weight->name)) return std::nullopt;
    return run_in_int8(op, x, *int8.get(weight->name));
  };
  const auto read = [&](const Value& value, Tensor& tensor) {
    if (observer) observer(value, tensor);
    seen[value.id] = true;
    if (outputs.contains(&value)) readings.outputs.push_back(tensor);
    if (!is_layer(*value.producer)) return;
    readings.layers.push_back(some_values(tensor));
    readings.work += static_cast<double>(tensor.size()) * products_per_value(*value.producer);
  };
  const Result<Tensors> done = evaluate(graph, inputs_[input], read, in_int8);
  if (done) return readings;
  if (done.problem().id != "cannot-evaluate") return done.problem();
  readings.gap = done.problem();
  for (const Op* op : graph.sorted_ops()) {
    for (const Value* result : op->results) {
      if (!seen[result->id]) readings.unseen[result->name] = 1;
    }
  }
  return readings;
}

Result<Errors> ErrorMeter::measure(const std::vector<Tensor>& weights, const Settles& settles_it,
                                   const Int8ByName& int8) {
  const Model model = TRY(read_back_(weights));
  Errors errors;
  for (size_t input = 0; input < inputs_.size() && (input == 0 || !settles_it(errors)); ++input) {
    const Readings& exact = exact_[input];
    const Readings actual = TRY(take_readings(model.graph, input, {}, int8));
    if (actual.layers.size() != exact.layers.size() || actual.outputs.size() != exact.outputs.size()) {
      return Errors{INFINITY, INFINITY, INFINITY, INFINITY, input};
    }
    for (size_t i = 0; i < exact.layers.size(); ++i) {
      errors.layer = std::max(errors.layer, relative_rms(exact.layers[i], actual.layers[i]));
    }
    if (input == 0) errors.first_layer = errors.layer;
    for (size_t i = 0; i < exact.outputs.size(); ++i) {
      const double difference = relative_difference(exact.outputs[i], actual.outputs[i]);
      if (difference <= errors.output) continue;
      errors.output = difference;
      errors.worst_input = input;
    }
  }
  errors.harm = errors.layer * errors.layer + errors.output * errors.output;
  return errors;
}

}  // namespace pdopt
