#include "harness.h"

#include <algorithm>

#include "driver/commands.h"
#include "driver/load.h"
#include "engine/engine.h"
#include "ops/blocks.h"
#include "ops/effort.h"
#include "ops/evaluator.h"
#include "ops/seeded_input.h"
#include "options.h"

namespace pdopt::fuzz {
namespace {

// Evaluating more would be slow by right, and find nothing that a small model does not.
bool has_few_values(const NamedType& tensor) {
  return is_static(tensor.type.shape) && element_count(tensor.type.shape) <= 1024;
}

bool is_small(const Node& node) {
  return std::ranges::all_of(node.inputs, has_few_values) && std::ranges::all_of(node.outputs, has_few_values);
}

// A file need not record its sizes, so its summary may hide large tensors. This reads it as `check` does.
bool takes_little_memory(const Request& request) {
  constexpr int64_t kMostBytes = 1 << 18;
  ReadOptions options;
  options.weights_optional = options.guess_input_shape = true;
  Diagnostics ignored;
  const Result<Loaded> loaded = load(request.files, request.entry, options, ignored);
  return !loaded || evaluation_bytes(loaded->model.graph) <= kMostBytes;
}

// The engine may refuse a model only if the evaluator does, or if rounding may have sent it another way.
void run_engine(const Request& request) {
  Diagnostics ignored;
  Result<Loaded> loaded = load(request.files, request.entry, {}, ignored);
  if (!loaded || !loaded->model.has_weights || !loaded->model.obstacles.empty()) return;
  Graph& graph = loaded->model.graph;
  Tensors inputs;
  for (const Value* input : graph.inputs()) inputs.push_back(seeded_input(input->type, 1));
  const auto jumps = [](const Op* op) { return !op->def || has_trait(op, Trait::kJumps) || op->is(ops::cast); };
  const bool has_to_run = evaluate(graph, inputs) && std::ranges::none_of(nested_ops(graph), jumps);
  const Result<std::unique_ptr<engine::Engine>> engine = engine::Engine::open(std::move(graph));
  const Result<Tensors> outputs = engine ? (*engine)->run(inputs) : engine.problem();
  if (has_to_run && !outputs) internal_error(cat("the engine refused: ", outputs.problem().message));
}

}  // namespace

void exercise(const File& model, const File& weights) {
  NamePool names;
  const NamePool::Use use(names);
  OutputFiles files{{model.name, {Bytes::copy_of(model.content)}}};
  if (!weights.content.empty()) files.push_back({weights.name, {Bytes::copy_of(weights.content)}});
  const Request request{.files = as_input(std::move(files)), .entry = model.name};
  const std::optional<Summary> summary = inspect(request).before;
  if (!summary) return;
  OptionDice dice(cat(model.content, weights.content));
  const std::string reading = dice.reading(*summary);
  const auto run = [&](std::string_view command, const std::string& options) {
    return serve(cat(R"({"command":")", command, R"(","entry":")", model.name, R"(")", options, "}"), request).json;
  };

  const bool is_little = std::ranges::all_of(summary->inputs, has_few_values) &&
                         std::ranges::all_of(summary->nodes, is_small) && takes_little_memory(request);
  // A loop is stopped only after a million ops, so once is enough.
  const bool is_endless = is_little && run("evaluate", reading).find("endless-loop") != std::string::npos;
  const bool is_quick = is_little && !is_endless;
  const std::string measuring = is_quick ? dice.measuring() : "";
  constexpr const char* kGraphOnly = R"(,"graphOnly":true)";
  constexpr const char* kOnnx = R"(,"format":"onnx")";
  if (is_quick) {
    run("check", reading);
    run_engine(request);
  } else if (summary->weight_bytes > 0 && !is_endless) {
    // Where it has the weights anyway, or needs none, check evaluates the model, and would take 224 for each open size.
    const std::string sizes = dice.small_open_sizes(*summary);
    run("check", (sizes.empty() ? reading : sizes) + kGraphOnly);
  }
  run("optimize", reading + kGraphOnly);
  run("optimize", reading + measuring + dice.for_paddlejs());
  run("optimize", reading + measuring + kOnnx + dice.for_onnx());
  // Options that do not fit must not keep a model from the writers.
  if (reading.empty()) return;
  run("optimize", "");
  run("optimize", kOnnx);
}

void exercise_joined(std::string_view input, const std::string& model_name, const std::string& weights_name) {
  const size_t end = input.find(kSeparator);
  exercise({model_name, input.substr(0, end)},
           {weights_name, end == std::string_view::npos ? "" : input.substr(end + kSeparator.size())});
}

}  // namespace pdopt::fuzz
