#include "verify/half_floats.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "ops/effort.h"
#include "ops/op_def.h"
#include "verify/choices.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// A position is wrong if it is off by one, however small a share of the largest that is.
std::optional<Diagnostic> find_rounded_positions(const Graph& graph) {
  constexpr int64_t kLargestExactInteger = 2048;
  for (const Op* op : graph.sorted_ops()) {
    if (!has_trait(op, Trait::kFindsPosition)) continue;
    const int64_t count =
        element_count(op->input()->shape()) / std::max<int64_t>(element_count(op->result()->shape()), 1);
    if (count - 1 <= kLargestExactInteger) continue;
    return in_op(
        op->name(), op->result()->name,
        warning("half-float-error",
                cat("it picks one of ", count, " positions, and devices that store half floats round those above 2048"))
            .with(remedy::cut_before({op->input()->name})));
  }
  return std::nullopt;
}

// The trials on one sample, or on the pictures of one kind.
struct Series {
  std::string name;
  std::vector<HalfFloatTrial> trials;
};

// An error depends on whether the input brings the model near a tie, so it differs tenfold between two pages of print.
// Where that could matter, more pictures of the kind are tried, as far as the model's size allows. It always could for
// a detector, which may keep all its rows on one picture by luck.
int64_t pictures_worth_trying(const Graph& graph, const HalfFloatTrial& first) {
  constexpr double kMostPictures = 8;
  constexpr double kStepsOfASeries = 8e9;
  const auto is_in_doubt = [](const HalfFloatTrial::Output& output) {
    return output.error > kNotableHalfError / 10 && std::isfinite(output.error);
  };
  const bool may_choose_otherwise = first.changed_choices > 0 || gives_detections(graph);
  if (!may_choose_otherwise && std::ranges::none_of(first.outputs, is_in_doubt)) return 1;
  return to_int(std::min(kStepsOfASeries / evaluation_steps(graph), kMostPictures));
}

Result<std::vector<Series>> run_trials(Graph& graph, const RuntimeFile& file, std::span<const Tensor> samples) {
  const std::initializer_list<Picture> pictures{Picture::kWaves, Picture::kPrint};
  const std::vector<TestInput> inputs = TRY(test_inputs(graph, samples, pictures));
  HalfFloatDevice device(graph, file);
  std::vector<Series> all(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    all[i].name = inputs[i].name;
    std::vector<HalfFloatTrial>& trials = all[i].trials;
    trials.push_back(TRY(device.try_input(inputs[i].tensors)));
    const int64_t count = samples.empty() ? pictures_worth_trying(graph, trials.front()) : 1;
    for (uint32_t seed = 2; seed <= count; ++seed) {
      const TestInput another = TRY(generated_input(graph, {}, pictures.begin()[i], seed));
      trials.push_back(TRY(device.try_input(another.tensors)));
    }
  }
  return all;
}

// A text detector answers waves with a millionth of what it answers print, and an error in that is no error.
double error_of(const HalfFloatTrial& trial, const std::vector<Series>& all) {
  constexpr double kFaintestAnswer = 0.01;
  double worst = 0;
  for (size_t i = 0; i < trial.outputs.size(); ++i) {
    const auto [largest, error] = trial.outputs[i];
    const auto drowns_it = [&](const Series& series) {
      return largest < kFaintestAnswer * series.trials.front().outputs[i].largest;
    };
    if (std::isinf(error) || std::ranges::none_of(all, drowns_it)) worst = std::max(worst, error);
  }
  return worst;
}

double shown(double error) { return std::round(error * 1000) / 1000; }

// One measure of harm, over all trials.
struct Figures {
  double worst_mean = 0;
  double worst_trial = 0;
  std::optional<Breakage> breakage;  // In that trial.
  std::string text;                  // The series in which the measure is finite, with their figures.
  std::string overflowing;           // The names of the others.

  bool is_notable() const { return worst_mean > kNotableHalfError || worst_trial > 2 * kNotableHalfError; }
};

Figures figures_of(const std::vector<Series>& all, const std::function<double(const HalfFloatTrial&)>& measure) {
  Figures figures;
  for (const Series& series : all) {
    double mean = 0;
    double least = INFINITY;
    double most = 0;
    for (const HalfFloatTrial& trial : series.trials) {
      const double harm = measure(trial);
      mean += harm / static_cast<double>(series.trials.size());
      least = std::min(least, harm);
      most = std::max(most, harm);
      if (harm > figures.worst_trial) figures.breakage = trial.breakage;
      figures.worst_trial = std::max(figures.worst_trial, harm);
    }
    const std::string range = shown(least) < shown(most) ? cat(", from ", shown(least), " to ", shown(most)) : "";
    std::string& list = std::isinf(mean) ? figures.overflowing : figures.text;
    list += list.empty() ? "" : " and ";
    list += std::isinf(mean) ? series.name : cat(shown(mean), " (", series.name, range, ")");
    figures.worst_mean = std::max(figures.worst_mean, mean);
  }
  return figures;
}

double report_error(const Graph& graph, const std::vector<Series>& all, Diagnostics& diagnostics) {
  const Figures error = figures_of(all, [&](const HalfFloatTrial& trial) { return error_of(trial, all); });
  const Figures changed = figures_of(all, &HalfFloatTrial::changed_choices);
  if (!error.is_notable() && !changed.is_notable()) return error.worst_mean;
  const bool overflows = std::isinf(error.worst_mean);
  std::string message = "on devices that store half floats, as many phones do, the answer ";
  if (overflows) message += cat("is no longer finite (", error.overflowing, error.text.empty() ? ")" : ") or ");
  if (!error.text.empty()) message += cat("is off by ", error.text, " of its largest value");
  if (changed.is_notable()) {
    message += cat(" before its ", name_of_choices(graph), " are chosen, and the share of those that change is ",
                   changed.text);
  }
  if (error.breakage) message += cat("; ", quoted(error.breakage->tensor), " ", error.breakage->how);
  diagnostics.push_back(about_tensor(
      error.breakage ? error.breakage->tensor : Name(),
      warning("half-float-error", message, "Test on such a device, and do not set webgl_force_half_float_texture.")
          .noting("error", overflows ? Datum() : error.worst_mean)
          .noting("changed", changed.worst_mean)));
  return error.worst_mean;
}

}  // namespace

std::optional<double> try_half_floats(Graph graph, const RuntimeFile& file, std::span<const Tensor> samples,
                                      Diagnostics& diagnostics) {
  if (std::optional<Diagnostic> rounded = find_rounded_positions(graph)) diagnostics.push_back(*rounded);
  const Result<std::vector<Series>> all = run_trials(graph, file, samples);
  return all ? std::optional(report_error(graph, *all, diagnostics)) : std::nullopt;
}

}  // namespace pdopt
