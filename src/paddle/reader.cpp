#include "paddle/reader.h"

#include <set>

#include "base/limits.h"
#include "ops/blocks.h"
#include "paddle/file_kind.h"
#include "paddle/import_program.h"
#include "paddle/quantization.h"

namespace pdopt::paddle {
namespace {

Status check_program(const Program& program) {
  if (std::ssize(program.ops) > limits::kOps) {
    return limit_exceeded(cat("it has ", program.ops.size(), " ops; the limit is ", limits::kOps), limits::kOps);
  }
  for (const OpDesc& op : program.ops) {
    const Status few = check_attribute_count(op.attrs.size() + op.inputs.size());  // An input may stand for one.
    if (!few) return in_op(op.type, "", few.problem());
  }
  if (!program.inputs.empty()) return kOk;
  if (!program.outputs.empty()) return error("invalid-model", "the model has no input");
  Diagnostic problem = explain_kind(FileKind::kCheckpoint);
  problem.message = "this program has no inputs and no outputs: it was saved for training, not for inference";
  return problem;
}

Result<WeightValues> load_weights(const Program& program, const std::string& name, const InputFiles& files,
                                  const ReadOptions& options) {
  if (options.graph_only && !options.weights_optional) {
    return error("weights-needed", "a Paddle model cannot be converted without its weights",
                 "Give the model's parameters too. `inspect` and `check` work without them.")
        .with(remedy::read_weights());
  }
  if (options.graph_only || program.weights.empty()) return WeightValues();
  const WeightFiles where = options.params_file.empty()
                                ? TRY(locate_weights(program, name, files))
                                : WeightFiles{WeightFiles::Layout::kCombined, options.params_file};
  if (where.layout != WeightFiles::Layout::kNone) return read_weights(program, where, files);
  if (options.weights_optional) return WeightValues();
  return explain_missing_weights(name, files);
}

// The releases that the oracle has checked ignore an attribute that we do not know. A newer one may not.
void report_unknown_attributes(int64_t paddle_version, Model& model, Diagnostics& diagnostics) {
  constexpr int64_t kFirstUncheckedPaddle = 3'004'000;
  std::set<std::pair<std::string, std::string>> told;
  for (const Op* op : nested_ops(model.graph)) {
    for (const auto& [name, value] : op->unknown_attrs) {
      if (!told.emplace(op->name(), name).second) continue;
      const std::string unknown =
          cat("its attribute ", quoted(name), " (", value.text().substr(0, 40), ") is not known");
      if (paddle_version < kFirstUncheckedPaddle) {
        diagnostics.push_back(in_op(op->name(), op->result()->name,
                                    warning("unknown-attribute", cat(unknown, ", and is taken to have no effect"),
                                            "Compare the answers with Paddle's own.")));
      } else {
        model.obstacles.push_back(
            in_op(op->name(), op->result()->name,
                  error("unknown-attribute",
                        cat(unknown, ", and a Paddle newer than 3.3 wrote it, so it may change the answer"),
                        "Update paddlejs-opt, or export the model with Paddle 3.3 or older.")));
      }
    }
  }
}

}  // namespace

Result<Model> read_model(const Program& program, const std::string& name, const InputFiles& files, ReadOptions options,
                         Diagnostics& diagnostics) {
  TRY(check_program(program));
  if (const Status plain = refuse_quantized(program); !plain) {
    // Its graph can still be shown.
    if (!options.list_nodes || !options.graph_only) return plain.problem();
    diagnostics.emplace_back(plain.problem()).severity = Severity::kWarning;
  }
  if (options.outputs.empty()) options.outputs = program.outputs;
  const WeightValues values = TRY(load_weights(program, name, files, options));
  Result<Model> model = read_at_given_or_guessed_size(options, diagnostics, [&](std::optional<int64_t> open_size) {
    return import_program(program, values, options, open_size);
  });
  if (!model) return model;

  report_unknown_attributes(program.version, *model, diagnostics);
  Summary& summary = model->source;
  summary.format = program.format;
  summary.model_bytes = files.sizes.at(name);
  for (const auto& [weight, type] : program.weights) {
    if (check_shape_limits(type.shape)) summary.weight_bytes += type.bytes();
  }
  return model;
}

}  // namespace pdopt::paddle
