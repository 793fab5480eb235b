#include "support.h"

#include <algorithm>

#include "driver/targets.h"
#include "ops/difference.h"
#include "ops/evaluator.h"
#include "ops/seeded_input.h"
#include "text/parse_graph.h"

namespace pdopt::testing {
namespace {

// For the names of the graphs that tests make by themselves.
NamePool names;
const NamePool::Use use_of_names(names);

// A phase that has this pass alone. A pass that is not a rewrite is the step of its phase.
Phase phase_of(const Pass& pass) {
  Phase alone{.name = pass.name, .passes = {&pass, 1}, .most_sweeps = pass.rewrite ? kSweepsToSettle : 0};
  for (const std::unique_ptr<Target>& target : all_targets({})) {
    for (const Phase& phase : target->phases()) {
      if (phase.passes.size() != 1 || phase.passes.front().name != pass.name) continue;
      alone.step = phase.step;
      alone.changes_types = phase.changes_types;
    }
  }
  return alone;
}

// Gives the number of rewrites.
int64_t run_alone(std::string_view name, Graph& graph) {
  const std::vector<Pass> passes = all_passes();
  const auto pass = std::ranges::find(passes, name, &Pass::name);
  if (pass == passes.end()) internal_error(cat("there is no pass ", name));
  const Phase phase = phase_of(*pass);
  PassContext context;
  run_phases(graph, context, {&phase, 1}, {});
  EXPECT_TRUE(context.unsettled.empty());
  return context.tallies[name].rewrites;
}

// Every open size is taken to be 3.
std::vector<Tensor> answers_of(const Graph& graph) {
  std::vector<Tensor> inputs;
  for (const Value* input : graph.inputs()) {
    TensorType type = input->type;
    std::ranges::replace_if(type.shape, is_symbol, 3);
    inputs.push_back(seeded_input(type, inputs.size() + 1));
  }
  const Result<std::vector<Tensor>> answers = evaluate(graph, inputs);
  if (!answers) internal_error(answers.problem().message);
  return *answers;
}

}  // namespace

Graph graph_of(std::string_view text) {
  Result<Graph> graph = parse_graph(text);
  if (!graph) internal_error(cat(graph.problem().message, " in\n", text));
  return std::move(*graph);
}

void expect_rewrite(std::string_view pass, std::string_view before, std::string_view after) {
  Graph graph = graph_of(before);
  const std::vector<Tensor> expected = answers_of(graph);
  EXPECT_GT(run_alone(pass, graph), 0);
  const std::string text = print_graph(graph, TextStyle::kComparable);
  EXPECT_TRUE(text == print_graph(graph_of(after), TextStyle::kComparable)) << pass << " gave\n" << text;
  const std::vector<Tensor> actual = answers_of(graph);
  for (size_t i = 0; i < expected.size(); ++i) {
    EXPECT_LT(relative_difference(expected[i].cast(DType::kFloat32), actual[i].cast(DType::kFloat32)), 1e-5);
  }
}

void expect_no_rewrite(std::string_view pass, std::string_view graph) {
  Graph rewritten = graph_of(graph);
  EXPECT_EQ(run_alone(pass, rewritten), 0);
  EXPECT_EQ(print_graph(rewritten), print_graph(graph_of(graph)));
}

}  // namespace pdopt::testing
