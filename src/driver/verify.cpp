#include "driver/verify.h"

#include <algorithm>
#include <cmath>

#include "driver/pipeline.h"
#include "driver/sample_inputs.h"
#include "ops/copying.h"
#include "ops/difference.h"
#include "ops/evaluator.h"

namespace pdopt {
namespace {

constexpr double kTolerance = 1e-3;

// Inner tensors are kept as an even spread of their values, so that a large model's all fit in memory.
Tensor thinned(const Tensor& tensor) {
  constexpr int64_t kMostValues = 1 << 16;
  if (tensor.size() <= kMostValues) return tensor;
  const int64_t step = (tensor.size() / kMostValues) | 1;
  Tensor kept({tensor.dtype(), {tensor.size() / step}});
  copy_strided(tensor, kept.shape(), {step}, 0, kept);
  return kept;
}

// The values of a graph's named tensors. A name may stand for several, as Paddle works in place.
struct Trace {
  struct Entry {
    Name name;
    int64_t size;
    Tensor values;
  };

  std::vector<Entry> entries;  // In the order of evaluation.
  std::vector<Entry> outputs;  // None if an op could not be evaluated.
  std::optional<Diagnostic> unevaluated;
  // What the passes had done to the graph.
  int64_t rewrites = 0;
  std::string_view last_pass;
};

Result<Trace> trace(const Request& request, const Graph& graph, std::vector<Tensor> inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Value* input = graph.inputs()[i];
    if (is_static(input->shape())) inputs[i] = inputs[i].reshaped(input->shape()).cast(input->dtype());
  }
  Trace trace;
  const int64_t total = std::ssize(graph.sorted_ops());
  int64_t done = 0;
  const Result<std::vector<Tensor>> outputs = evaluate(graph, inputs, [&](const Value& value, const Tensor& tensor) {
    request.progress("verify", std::min(++done, total), total);
    if (!value.name.empty()) trace.entries.push_back({value.name, tensor.size(), thinned(tensor)});
  });
  if (!outputs && outputs.problem().id != "cannot-evaluate") return outputs.problem();
  if (!outputs) trace.unevaluated = outputs.problem();
  for (size_t i = 0; outputs && i < outputs->size(); ++i) {
    trace.outputs.push_back({output_name(graph.outputs()[i]), (*outputs)[i].size(), (*outputs)[i]});
  }
  return trace;
}

struct Comparison {
  Verification verification;
  std::optional<Name> first_mismatch;

  void add(Name name, double difference) {
    if (first_mismatch) return;
    ++verification.tensors;
    verification.difference = std::max(verification.difference, difference);
    if (difference > kTolerance) first_mismatch = name;
  }
};

// Inner tensors are paired by name, and outputs by position, so that none goes uncompared.
Comparison compare(const Trace& expected, const Trace& actual) {
  ByName<std::vector<const Trace::Entry*>> by_name;
  for (const Trace::Entry& entry : expected.entries) by_name[entry.name].push_back(&entry);
  Comparison comparison;
  for (const Trace::Entry& entry : actual.entries) {
    std::optional<double> difference;
    for (const Trace::Entry* original : by_name.get(entry.name)) {
      if (original->size != entry.size) continue;
      difference = std::min<double>(difference.value_or(INFINITY), relative_difference(original->values, entry.values));
    }
    if (difference) comparison.add(entry.name, *difference);
  }
  for (size_t i = 0; !actual.unevaluated && i < expected.outputs.size(); ++i) {
    const Trace::Entry& output = expected.outputs[i];
    comparison.add(output.name,
                   i < actual.outputs.size() ? relative_difference(output.values, actual.outputs[i].values) : INFINITY);
  }
  return comparison;
}

class Verifier {
 public:
  explicit Verifier(const Request& request) : request_(request) {}

  Result<Verification> run(const OutputFiles& written, Diagnostics& diagnostics) {
    TRY(trace_original());
    const Trace actual =
        TRY(!target_for(request_)->facts().can_be_read ? trace_transformed(INT64_MAX) : trace_written(written));
    Comparison comparison = compare(expected_, actual);
    if (comparison.first_mismatch) {
      return about_tensor(*comparison.first_mismatch,
                          error("verify-mismatch",
                                cat("the tensor ", quoted(*comparison.first_mismatch),
                                    " is the first that differs, by ", comparison.verification.difference,
                                    " of its largest value; it was changed by ", TRY(find_culprit())),
                                "This is a fault in paddlejs-opt: please report it.")
                              .with({"disable", "turn the pass off"}));
    }
    if (std::optional<Diagnostic> gap = expected_.unevaluated ? expected_.unevaluated : actual.unevaluated) {
      comparison.verification.complete = false;
      gap->id = "verify-incomplete";
      gap->severity = Severity::kWarning;
      gap->message = cat("could not evaluate ", gap->message, "; what depends on it was not verified");
      diagnostics.push_back(*gap);
    }
    if (!target_for(request_)->facts().can_be_read) {
      diagnostics.push_back(info(
          "verify-before-export", "the optimized graph was verified, but not the ONNX file that was written from it",
          "To test the file, run it in ONNX Runtime and compare with the reference evaluator's answer."));
    }
    return comparison.verification;
  }

 private:
  Status trace_original() {
    const Loaded original = TRY(load(request_.files, request_.entry, request_.read, ignored_));
    inputs_ = TRY(sample_inputs(original.model.graph, request_.sample));
    expected_ = TRY(trace(request_, original.model.graph, inputs_));
    return kOk;
  }

  Result<Trace> trace_written(const OutputFiles& written) {
    const Loaded result = TRY(load(as_input(written), "", {.keep_dynamic = true}, ignored_));
    return trace(request_, result.model.graph, inputs_);
  }

  Result<Trace> trace_transformed(int64_t rewrites) {
    Loaded loaded = TRY(load(request_.files, request_.entry, request_.read, ignored_));
    Pipeline pipeline(request_, loaded);
    pipeline.transform(rewrites);
    Trace transformed = TRY(trace(request_, loaded.model.graph, inputs_));
    transformed.rewrites = pipeline.context().rewrites;
    transformed.last_pass = pipeline.context().last_pass;
    return transformed;
  }

  struct Trial {
    bool agrees;
    int64_t rewrites;
    std::string_view last_pass;
  };

  Result<Trial> try_first(int64_t rewrites) {
    const Trace transformed = TRY(trace_transformed(rewrites));
    return Trial{!compare(expected_, transformed).first_mismatch, transformed.rewrites, transformed.last_pass};
  }

  // Runs the passes again, stopping them ever closer to the first rewrite that spoils the answer.
  Result<std::string> find_culprit() {
    Trial bad = TRY(try_first(INT64_MAX));
    if (bad.agrees) return "the writer";
    for (int64_t good = 0; good + 1 < bad.rewrites;) {
      const int64_t middle = (good + bad.rewrites) / 2;
      const Trial trial = TRY(try_first(middle));
      if (trial.agrees) good = middle;
      if (!trial.agrees) bad = trial;
    }
    return cat("the pass ", bad.last_pass);
  }

  const Request& request_;
  Diagnostics ignored_;  // The optimization itself has reported these.
  std::vector<Tensor> inputs_;
  Trace expected_;
};

}  // namespace

Result<Verification> verify(const Request& request, const OutputFiles& written, Diagnostics& diagnostics) {
  return Verifier(request).run(written, diagnostics);
}

}  // namespace pdopt
