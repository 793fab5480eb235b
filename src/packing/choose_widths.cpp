#include "packing/choose_widths.h"

#include <algorithm>
#include <cmath>

namespace pdopt {
namespace {

// The default budget, which docs/weights.md explains.
constexpr double kGoodError = 0.01;
constexpr double kBearableLayerError = 0.08;
constexpr double kBearableWithArithmetic = 0.12;
constexpr double kHalfSizeGoal = 0.515;
constexpr double kInt8SizeGoal = 0.345;
constexpr double kNotableError = 0.05;

Budget budget_bearing(double layer_error, const PackOptions& options) {
  const double limit = options.max_error.value_or(kGoodError);
  const bool watch_layers = !options.inputs_are_real || !options.max_error;
  Budget budget{
      [=](const Errors& errors) { return errors.output <= limit && (!watch_layers || errors.layer <= limit); }};
  if (options.max_error) return budget;
  // Most generated pictures are far from what a model was trained on. They are reported, but must not cost it the size.
  budget.is_bearable = [=, all_count = options.inputs_are_real](const Errors& errors) {
    return (all_count ? errors.layer : errors.first_layer) <= layer_error;
  };
  return budget;
}

Budget budget_for(Width width, const PackOptions& options, int64_t float_bytes) {
  Budget budget = budget_bearing(kBearableLayerError, options);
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
}

}  // namespace

// Only what is summed over can be rounded coarsely. Indices, thresholds and boxes must stay exact, as one input cannot
// show what rounding does to them, and a short bias is not worth the risk.
Width narrowest_for(WeightRole role, int64_t count, bool is_unseen) {
  if (role == WeightRole::kFactor && count >= 64) return is_unseen ? Width::kHalf : Width::kInt8;
  return role == WeightRole::kOperand && count >= 1024 ? Width::kHalf : Width::kFloat;
}

Budget arithmetic_budget(const PackOptions& options) { return budget_bearing(kBearableWithArithmetic, options); }

Result<PackReport> choose_widths(std::vector<Weight>& weights, ErrorMeter& meter, const PackOptions& options,
                                 StoredSize size_of, Diagnostics& diagnostics,
                                 const std::function<Status(PackReport&)>& then) {
  TRY(report_gap(meter, options, diagnostics));
  PackReport report{.good_error = options.max_error.value_or(kGoodError),
                    .inputs_are_real = options.inputs_are_real,
                    .complete = !meter.gap()};
  for (const Weight& weight : weights) report.float_bytes += byte_size(weight.exact.type());
  for (const Width width : {Width::kHalf, Width::kInt8}) {
    if (width < options.precision) break;
    Budget budget = budget_for(width, options, report.float_bytes);
    budget.size_of = size_of;
    report.errors = TRY(narrow(weights, width, budget, meter)).value_or(report.errors);
  }
  if (then) TRY(then(report));
  for (const Weight& weight : weights) ++report.tensors[weight.stored.encoding.width];
  report.bytes = stored_bytes(weights, size_of);
  advise(report, options, diagnostics);
  return report;
}

}  // namespace pdopt
