#include "verify/trace.h"

#include <algorithm>
#include <cmath>

#include "importer/naming.h"
#include "ops/copying.h"
#include "ops/difference.h"

namespace pdopt {
namespace {

// So that a large model's inner tensors all fit in memory.
Tensor thinned(const Tensor& tensor) {
  constexpr int64_t kMostValues = 1 << 16;
  if (tensor.size() <= kMostValues) return tensor;
  const int64_t step = (tensor.size() / kMostValues) | 1;
  Tensor kept({tensor.dtype(), {tensor.size() / step}});
  copy_strided(tensor, kept.shape(), {step}, 0, kept);
  return kept;
}

// A value that lies between the expected one and one of its alternatives is right.
double difference_from(const Trace::Entry& expected, const Tensor& actual) {
  if (expected.alternatives.empty() || expected.values.size() != actual.size()) {
    return relative_difference(expected.values, actual);
  }
  Tensor nearest({DType::kFloat64, {actual.size()}});
  for (int64_t i = 0; i < actual.size(); ++i) {
    double low = expected.values.at(i);
    double high = low;
    for (const Tensor& alternative : expected.alternatives) {
      low = std::min(low, alternative.at(i));
      high = std::max(high, alternative.at(i));
    }
    nearest.set(i, std::min(high, std::max(low, actual.at(i))));
  }
  return relative_difference(nearest, actual);
}

double difference_in_output(const Trace& expected, const Trace& actual, size_t index) {
  return index < actual.outputs.size() ? difference_from(expected.outputs[index], actual.outputs[index].values)
                                       : INFINITY;
}

void add_alternatives(std::vector<Trace::Entry>& entries, const std::vector<Trace::Entry>& others) {
  for (size_t i = 0; i < std::min(entries.size(), others.size()); ++i) {
    if (entries[i].name == others[i].name && entries[i].size == others[i].size) {
      entries[i].alternatives.push_back(others[i].values);
    }
  }
}

}  // namespace

void Trace::accept_also(const Trace& other) {
  add_alternatives(entries, other.entries);
  add_alternatives(outputs, other.outputs);
}

Result<Trace> trace(const Graph& graph, std::vector<Tensor> inputs, const EvaluationObserver& observer) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value* input = graph.inputs()[i];
    if (element_count(input->shape()) == inputs[i].size()) inputs[i] = inputs[i].reshaped(input->shape());
    inputs[i] = inputs[i].cast(input->dtype());
  }
  Trace trace;
  const Result<std::vector<Tensor>> outputs = evaluate(graph, inputs, [&](const Value& value, Tensor& tensor) {
    if (!value.name.empty()) trace.entries.push_back({value.name, tensor.size(), thinned(tensor)});
    if (observer) observer(value, tensor);
  });
  if (!outputs && outputs.problem().id != "cannot-evaluate") return outputs.problem();
  if (!outputs) trace.unevaluated = outputs.problem();
  for (size_t i = 0; outputs && i < outputs->size(); ++i) {
    trace.outputs.push_back({output_name(graph.outputs()[i]), (*outputs)[i].size(), (*outputs)[i]});
  }
  return trace;
}

Comparison compare(const Trace& expected, const Trace& actual, double tolerance) {
  Comparison comparison;
  const auto add = [&](Name name, double difference) {
    if (comparison.first_mismatch) return;
    ++comparison.tensors;
    comparison.difference = std::max(comparison.difference, difference);
    if (difference > tolerance) comparison.first_mismatch = name;
  };
  ByName<std::vector<const Trace::Entry*>> by_name;
  for (const Trace::Entry& entry : expected.entries) by_name[entry.name].push_back(&entry);
  for (const Trace::Entry& entry : actual.entries) {
    // The writer numbers the tensors that have no name, and may do so differently for a file that it wrote itself.
    if (entry.name.str().starts_with(kUnnamedPrefix)) continue;
    std::optional<double> difference;
    for (const Trace::Entry* original : by_name.get(entry.name)) {
      if (original->size != entry.size) continue;
      difference = std::min<double>(difference.value_or(INFINITY), difference_from(*original, entry.values));
    }
    if (difference) add(entry.name, *difference);
  }
  comparison.is_in_output = !comparison.first_mismatch;
  for (size_t i = 0; !actual.unevaluated && i < expected.outputs.size(); ++i) {
    add(expected.outputs[i].name, difference_in_output(expected, actual, i));
  }
  return comparison;
}

double output_difference(const Trace& expected, const Trace& actual) {
  double largest = 0;
  for (size_t i = 0; i < expected.outputs.size(); ++i) {
    largest = std::max(largest, difference_in_output(expected, actual, i));
  }
  return largest;
}

}  // namespace pdopt
