#include "driver/session.h"

#include "base/limits.h"
#include "driver/load.h"
#include "ir/recipe.h"
#include "ops/blocks.h"
#include "ops/evaluator.h"
#include "passes/phase.h"

namespace pdopt {
namespace {

std::optional<Graph>& session_graph() {
  static std::optional<Graph> graph;
  return graph;
}

// JavaScript has plain numbers for these two types only.
DType type_in_transit(DType dtype) { return dtype == DType::kFloat32 ? dtype : DType::kFloat64; }

Status open_into(const Request& request, Response& response) {
  ReadOptions options = request.read;
  options.keep_dynamic = true;
  Model model = TRY(load(request.files, request.entry, options, response.diagnostics)).model;
  if (!model.has_weights) return error("weights-needed", "a model cannot run without its weights", "Give them too.");
  for (const Op* op : nested_ops(model.graph)) {
    if (!op->def)
      return in_op(op->name(), op->result()->name, error("cannot-evaluate", "the evaluator does not know this op"));
  }
  PassContext context{.op_budget = model.graph.op_id_limit() + size_t{limits::kAddedOps}};
  simplify(model.graph, context);
  TRY(change_recipe(model, request.recipe_changes));
  response.recipe = recipe_of(model);
  describe_interface(model.graph, response.before.emplace());
  session_graph() = std::move(model.graph);
  return kOk;
}

Result<Tensor> receive_input(const Value& input, const Request& request) {
  const TensorType type{type_in_transit(input.dtype()),
                        TRY(choose_input_shape(input.name, input.shape(), request.read))};
  if (byte_size(type) > limits::kEvaluationBytes)
    return limit_exceeded(cat("the input ", quoted(input.name), " is too large to evaluate"), limits::kEvaluationBytes);
  return Tensor(type, TRY(request.files.read_start(input.name.str(), byte_size(type)))).cast(input.dtype());
}

Status predict_into(const Request& request, Response& response) {
  if (!has_session()) return error("internal-error", "the model is no longer loaded", "Open it again.");
  const Graph& graph = *session_graph();
  std::vector<Tensor> inputs;
  for (const Value* input : graph.inputs()) inputs.push_back(TRY(receive_input(*input, request)));
  send_outputs(graph, TRY(evaluate(graph, inputs)), response);
  return kOk;
}

}  // namespace

Response open_session(const Request& request) { return respond(request, open_into); }
Response predict(const Request& request) { return respond(request, predict_into); }
bool has_session() { return session_graph().has_value(); }

void send_outputs(const Graph& graph, std::span<const Tensor> outputs, Response& response) {
  Summary& summary = response.before.emplace();
  for (size_t i = 0; i < outputs.size(); ++i) {
    summary.outputs.push_back({output_name(graph.outputs()[i]), outputs[i].type()});
    response.files.push_back({cat(i), {outputs[i].cast(type_in_transit(outputs[i].dtype())).bytes()}});
  }
}

}  // namespace pdopt
