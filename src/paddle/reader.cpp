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

// A newer Paddle may have given an op a meaning that we do not know of.
void warn_of_unknown_attributes(const Graph& graph, Diagnostics& diagnostics) {
  std::set<std::pair<std::string, std::string>> told;
  for (const Op* op : nested_ops(graph)) {
    for (const auto& [name, value] : op->unknown_attrs) {
      if (!told.emplace(op->name(), name).second) continue;
      diagnostics.push_back(in_op(op->name(), op->result()->name,
                                  warning("unknown-attribute",
                                          cat("its attribute ", quoted(name), " (", value.text().substr(0, 40),
                                              ") is not known, and is taken to have no effect"),
                                          "Compare the answers with Paddle's own.")));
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

  warn_of_unknown_attributes(model->graph, diagnostics);
  Summary& summary = model->source;
  summary.format = program.format;
  summary.model_bytes = files.sizes.at(name);
  for (const auto& [weight, type] : program.weights) {
    if (check_shape_limits(type.shape)) summary.weight_bytes += type.bytes();
  }
  return model;
}

}  // namespace pdopt::paddle
