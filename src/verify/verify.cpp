#include "verify/verify.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "verify/broken_weights.h"
#include "verify/choices.h"
#include "verify/half_floats.h"
#include "verify/near_ties.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// These are tried in turn after the user's samples, until the answers have shown that they depend on the input.
constexpr std::array kPictures{Picture::kWaves, Picture::kPrint, Picture::kPhoto, Picture::kBright};

// As when a detector finds nothing. Wrong weights might give that answer too.
bool is_blank(const Trace& answer) {
  return output_of_nan(answer) || std::ranges::all_of(answer.outputs, [](const Trace::Entry& output) {
           return output.size == 0 || (output.size > 1 && output.values.uniform_value());
         });
}

void keep_only_output(Name name, Graph& graph) {
  const auto fetch = std::ranges::find(graph.outputs(), name, output_name);
  if (fetch == graph.outputs().end()) return;
  Value* value = (*fetch)->input();
  graph.clear_outputs();
  graph.add_output(name, value);
}

// What the original's answers to several inputs say about the worth of comparing them.
class Evidence {
 public:
  void add(const Trace& answer) {
    const std::optional<Name> of_nan = output_of_nan(answer);
    if (inputs_++ == 0 || !of_nan) always_nan_ = of_nan;
    if (first_.outputs.empty()) first_.outputs = answer.outputs;
    movement_ = std::max(movement_, output_difference(first_, answer));
  }

  bool is_enough() const { return movement_ > kTolerance && !always_nan_; }

  Diagnostic doubt(const Model& original) const {
    if (always_nan_) {
      return about_tensor(*always_nan_, warning("verify-inconclusive",
                                                cat("the output ", quoted(*always_nan_), " is NaN for each of ",
                                                    inputs_, " inputs, in the original too, so it verifies nothing"),
                                                original.advice_on_weights));
    }
    return warning("verify-inconclusive",
                   cat("the answer does not depend on the input, so it verifies nothing: ", inputs_,
                       " inputs move it by at most ", movement_, " of its largest value"))
        .with({"sample", "give an input that the model responds to"});
  }

 private:
  int64_t inputs_ = 0;
  std::optional<Name> always_nan_;
  Trace first_;
  double movement_ = 0;
};

// What it does to the answer that a quantizer rounds some values the other way.
struct Rounding {
  Name first_tensor;
  double error;
  ChoiceChanges choices;
};

Diagnostic rounding_warning(const Rounding& rounding, const Graph& graph) {
  const auto& [tensor, error, choices] = rounding;
  const std::string message = cat(
      "the model is quantized, and some values near a half round the other way here. From ", quoted(tensor),
      " on it was not verified, and the answer moves by ", error, " of its largest value",
      choices.changed > 0 ? cat("; ", choices.changed, " of ", choices.total, " ", name_of_choices(graph), " change")
                          : "");
  return about_tensor(tensor, warning("verify-quantized", message, "Test it on your own pictures.")
                                  .noting("error", error)
                                  .noting("changed", choices.share()));
}

class Verifier {
 public:
  Verifier(Conversion conversion, std::span<const Tensor> samples, const VerifyProgress& progress,
           Diagnostics& diagnostics)
      : conversion_(std::move(conversion)), samples_(samples), progress_(progress), diagnostics_(diagnostics) {}

  Result<Verification> run() {
    TRY(check_effort(conversion_.result.graph));
    Graph& graph = conversion_.original.graph;
    // The runtime gives a detector's rows alone, and the conversion has said so.
    if (const std::optional<Name> answer = only_answer()) keep_only_output(*answer, graph);
    for (TestInput& sample : TRY(test_inputs(graph, samples_, {}))) TRY(try_input(std::move(sample), true));
    for (const Picture picture : kPictures) {
      if (evidence_.is_enough() || gap_) break;
      TRY(try_input(TRY(generated_input(graph, samples_, picture)), false));
    }
    report();
    if (conversion_.result_file) try_in_half_floats();
    return verification_;
  }

 private:
  std::optional<Name> only_answer() const {
    return conversion_.result_file ? conversion_.result_file->only_answer() : std::nullopt;
  }

  // An answer that does not depend on the input shows nothing about half floats either.
  void try_in_half_floats() {
    verification_.half_float_error =
        try_half_floats(std::move(conversion_.result.graph), *conversion_.result_file, samples_, diagnostics_);
    const auto is_doubt = [](const Diagnostic& each) {
      return each.id == "half-float-error" || each.id == "half-float-overflow";
    };
    verification_.is_safe_in_half_floats =
        verification_.half_float_error && verification_.complete && std::ranges::none_of(diagnostics_, is_doubt);
  }

  // Once a real answer has been compared, a generated input only has to show that the original responds to it.
  Status try_input(TestInput input, bool is_sample) {
    input_ = std::move(input);
    expected_ = TRY(trace_of(conversion_.original.graph));
    evidence_.add(expected_);
    if (expected_.unevaluated) gap_ = expected_.unevaluated;
    if (has_compared_answer_ && !is_sample) return kOk;
    has_compared_answer_ = has_compared_answer_ || !is_blank(expected_);

    const Trace actual = TRY(trace_of(conversion_.result.graph));
    const Comparison comparison = TRY(compare_with(conversion_.result.graph, actual));
    if (comparison.first_mismatch) {
      if (!may_come_from_quantizer(conversion_.original.graph, comparison))
        return mismatch(comparison, TRY(find_culprit()));
      note_rounding(*comparison.first_mismatch, actual);
    }
    verification_.difference = std::max(verification_.difference, comparison.difference);
    verification_.tensors = std::max(verification_.tensors, comparison.tensors);
    return kOk;
  }

  Result<Trace> trace_of(const Graph& graph) const {
    const int64_t total = std::ssize(graph.sorted_ops());
    int64_t done = 0;
    return trace(graph, input_.tensors,
                 [&](const Value&, const Tensor&) { progress_(std::min(++done, total), total); });
  }

  Result<Comparison> compare_with(const Graph& rewritten, const Trace& actual) {
    if (!gap_) gap_ = actual.unevaluated;
    const Comparison plain = compare(expected_, actual);
    if (!plain.first_mismatch || !has_jumps(conversion_.original.graph)) return plain;
    tied_tensor_ = plain.first_mismatch;
    return compare(TRY(trace_with_ties_of(rewritten, conversion_.original.graph, input_.tensors)), actual);
  }

  void note_rounding(Name tensor, const Trace& actual) {
    const Graph& graph = conversion_.original.graph;
    const ChoiceChanges choices = changes_in_choices(graph, expected_, actual);
    const double error = gives_detections(graph) ? choices.farthest_row.relative : output_difference(expected_, actual);
    if (!rounding_ || error > rounding_->error) rounding_ = {tensor, error, choices};
  }

  Result<bool> agrees_after(int64_t rewrites) {
    const PartlyRewritten rewritten = TRY(conversion_.repeat(rewrites));
    last_rewrite_ = {rewritten.rewrites, rewritten.last_pass};
    const Comparison comparison = TRY(compare_with(rewritten.graph, TRY(trace_of(rewritten.graph))));
    // Until it is written, such a graph ends at what the post op reads.
    return !comparison.first_mismatch || (comparison.is_in_output && only_answer());
  }

  // Runs the passes again, stopping them ever closer to the first rewrite that spoils the answer.
  Result<std::string> find_culprit() {
    if (TRY(agrees_after(INT64_MAX))) return "the writer";
    LastRewrite bad = last_rewrite_;
    for (int64_t good = 0; good + 1 < bad.number;) {
      const int64_t middle = (good + bad.number) / 2;
      if (TRY(agrees_after(middle))) {
        good = middle;
      } else {
        bad = last_rewrite_;
      }
    }
    return cat("the pass ", bad.pass);
  }

  static Diagnostic mismatch(const Comparison& comparison, const std::string& culprit) {
    const Name tensor = comparison.first_mismatch.value_or(Name());
    return about_tensor(tensor, error("verify-mismatch",
                                      cat("the tensor ", quoted(tensor), " is the first that differs, by ",
                                          comparison.difference, " of its largest value; it was changed by ", culprit),
                                      "This is a fault in paddlejs-opt: please report it.")
                                    .with({"disable", "turn the pass off"}));
  }

  void report() {
    if (gap_) {
      verification_.verdict = Verdict::kPartial;
      gap_->id = "verify-incomplete";
      gap_->severity = Severity::kWarning;
      gap_->message = cat("could not evaluate ", gap_->message, "; what depends on it was not verified");
      diagnostics_.push_back(*gap_);
    } else if (rounding_) {
      verification_.verdict = Verdict::kPartial;
      diagnostics_.push_back(rounding_warning(*rounding_, conversion_.original.graph));
    } else if (!evidence_.is_enough()) {
      verification_.verdict = Verdict::kInconclusive;
      diagnostics_.push_back(evidence_.doubt(conversion_.original));
    }
    verification_.complete = verification_.verdict == Verdict::kVerified;
    if (tied_tensor_ && !rounding_) {
      diagnostics_.push_back(about_tensor(
          *tied_tensor_, info("verify-near-ties", cat(quoted(*tied_tensor_),
                                                      " differs only where rounding decides a near tie either way"))));
    }
  }

  struct LastRewrite {
    int64_t number = 0;
    std::string_view pass;
  };

  Conversion conversion_;
  std::span<const Tensor> samples_;
  const VerifyProgress& progress_;
  Diagnostics& diagnostics_;

  TestInput input_;  // The one that is being tried.
  Trace expected_;
  LastRewrite last_rewrite_;  // Of the latest call to agrees_after().

  Verification verification_;
  Evidence evidence_;
  bool has_compared_answer_ = false;
  std::optional<Diagnostic> gap_;
  std::optional<Name> tied_tensor_;
  std::optional<Rounding> rounding_;  // On the input where it moves the answer farthest.
};

}  // namespace

Result<Verification> verify(Conversion conversion, std::span<const Tensor> samples, const VerifyProgress& progress,
                            Diagnostics& diagnostics) {
  return Verifier(std::move(conversion), samples, progress, diagnostics).run();
}

void account_for_packing(const PackReport& packing, Verification& verification) {
  verification.difference = std::max(verification.difference, packing.errors.output);
  if (packing.errors.output > packing.good_error) verification.verdict = Verdict::kLossy;
}

}  // namespace pdopt
