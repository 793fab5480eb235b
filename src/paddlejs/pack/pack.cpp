#include "paddlejs/pack/pack.h"

#include <algorithm>
#include <cmath>

#include "ir/limits.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/pack/narrowing.h"
#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {
namespace {

// The default budget, which docs/weights.md explains.
constexpr double kGoodError = 0.01;
constexpr double kBearableLayerError = 0.08;
constexpr double kHalfSizeGoal = 0.515;
constexpr double kInt8SizeGoal = 0.345;
constexpr double kNotableError = 0.05;

// Only what is summed over can be rounded coarsely. Indices, thresholds and boxes must stay exact, as one input cannot
// show what rounding does to them, and a short bias is not worth the risk.
Width narrowest_for(const RuntimeOp& op, const Slot& slot, int64_t count) {
  const bool is_product = has_quirk(op, Quirk::kSumsProducts);
  if (is_product && is_one_of(slot.name, "Filter W X Y")) return count < 64 ? Width::kFloat : Width::kInt8;
  const bool is_arithmetic = is_product || has_quirk(op, Quirk::kAddsOrMultiplies);
  return is_arithmetic && count >= 1024 ? Width::kHalf : Width::kFloat;
}

bool holds(const StoredTensor& stored, const Tensor& weight) {
  const int64_t runs = std::max<int64_t>(stored.encoding.rows * stored.encoding.columns, 1);
  return weight.size() % runs == 0 && stored.encoding.bytes_for(weight.size()) == stored.bytes.size() &&
         expanded(stored, weight.shape()) == weight;
}

std::vector<Weight> list_weights(const Document& document, const ErrorMeter& meter, const PackOptions& options) {
  std::map<const Var*, Width> narrowest;
  for (const RuntimeOp& op : document.ops) {
    const bool is_unseen = std::ranges::any_of(rendered_results(op), [&](Name name) { return meter.is_unseen(name); });
    for (const Slot& slot : op.inputs) {
      for (const Name name : slot.tensors) {
        const Var* var = document.find_var(name);
        if (!var || !var->data) continue;
        Width& width = narrowest.try_emplace(var, Width::kInt8).first->second;
        width = std::max({width, narrowest_for(op, slot, var->data->size()), is_unseen ? Width::kHalf : Width::kInt8});
      }
    }
  }
  std::vector<Weight> weights;
  for (const Var& var : document.vars()) {
    if (!var.data) continue;
    const Width allowed = narrowest.try_emplace(&var, Width::kFloat).first->second;
    Weight& weight = weights.emplace_back(Weight{*var.data, meter.use_of(var), allowed, {{}, var.data->bytes()}});
    const auto before = options.already_packed.find(var.name.str());
    if (before == options.already_packed.end() || !holds(before->second, weight.exact)) continue;
    weight.stored = before->second;
    weight.narrowest = Width::kFloat;
  }
  return weights;
}

Budget budget_for(Width width, const PackOptions& options, int64_t float_bytes) {
  const double limit = options.max_error.value_or(kGoodError);
  const bool watch_layers = !options.inputs_are_real || !options.max_error;
  Budget budget{
      [=](const Errors& errors) { return errors.output <= limit && (!watch_layers || errors.layer <= limit); }};
  if (options.max_error) return budget;
  // Most generated pictures are far from what a model was trained on. They are reported, but must not cost it the size.
  budget.is_bearable = [all_count = options.inputs_are_real](const Errors& errors) {
    return (all_count ? errors.layer : errors.first_layer) <= kBearableLayerError;
  };
  // On the way to int8, bytes are better spent on the next step.
  const double goal = width != options.precision ? 0 : width == Width::kHalf ? kHalfSizeGoal : kInt8SizeGoal;
  budget.size_goal = static_cast<int64_t>(goal * static_cast<double>(float_bytes));
  return budget;
}

Status report_gap(const ErrorMeter& meter, const PackOptions& options, Diagnostics& diagnostics) {
  if (!meter.gap()) return kOk;
  Diagnostic gap = *meter.gap();
  gap.id = "error-unmeasured";
  gap.message = cat("the error of narrower weights cannot be measured past ", gap.message);
  gap.hint.clear();
  if (options.max_error)
    return gap.with({"maxError", "store the weights that follow it as f16, and check the answers yourself", false});
  gap.severity = Severity::kWarning;
  gap.hint = "The weights that follow it are stored as f16. Check the answers yourself.";
  diagnostics.push_back(gap);
  return kOk;
}

void advise(const PackReport& report, const PackOptions& options, Diagnostics& diagnostics) {
  if (!options.max_error && report.errors.output > kNotableError) {
    diagnostics.push_back(
        warning("large-error",
                cat("with ", width_name(options.precision), " weights, some values of an output move by ",
                    std::lround(100 * report.errors.output), "% of its largest value"),
                "Check the answers.")
            .with({"maxError", "keep more tensors wider"}));
  }
  diagnostics.push_back(info("needs-loader", "the runtime's own loader refuses packed weights",
                             "Use `new Runner(await loadModel(url))`, with loadModel from paddlejs-opt/loader."));
}

void write_packed(const Json& plain_json, const std::vector<Weight>& weights, const PackOptions& options,
                  Written& written) {
  Packing packing{options.precision};
  std::vector<Bytes> stream;
  for (const Weight& weight : weights) {
    packing.encodings.push_back(weight.stored.encoding);
    stream.push_back(weight.stored.bytes);
  }
  written.files = cut_into_chunks(stream, options.chunk_bytes);
  packing.chunks = std::ssize(written.files);
  written.files.insert(written.files.begin(), {"model.json", {packed_json(plain_json, packing)}});
  written.summary.model_bytes = written.files.front().size();
  written.summary.weight_bytes = stored_bytes(weights);
}

}  // namespace

Result<PackReport> pack(Written& written, const PackOptions& options, Diagnostics& diagnostics) {
  const InputFiles files = as_input(written.files);
  const rapidjson::Document json = TRY(parse_json(TRY(files.read("model.json", limits::kModelFileBytes)).text()));
  Document document = TRY(parse_document(json));
  TRY(read_chunks(files, "", true, document, diagnostics));

  int64_t evaluations = 0;
  ErrorMeter meter = TRY(ErrorMeter::of(document, options.make_inputs, [&] { options.progress(evaluations++); }));
  TRY(report_gap(meter, options, diagnostics));
  std::vector<Weight> weights = list_weights(document, meter, options);
  PackReport report{.good_error = options.max_error.value_or(kGoodError),
                    .inputs_are_real = options.inputs_are_real,
                    .complete = !meter.gap()};
  for (const Weight& weight : weights) report.float_bytes += byte_size(weight.exact.type());
  for (const Width width : {Width::kHalf, Width::kInt8}) {
    if (width < options.precision) break;
    const Budget budget = budget_for(width, options, report.float_bytes);
    report.errors = TRY(narrow(weights, width, budget, meter)).value_or(report.errors);
  }
  for (const Weight& weight : weights) ++report.tensors[weight.stored.encoding.width];
  report.bytes = stored_bytes(weights);
  advise(report, options, diagnostics);
  write_packed(json, weights, options, written);
  return report;
}

}  // namespace pdopt::paddlejs
