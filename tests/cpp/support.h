#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>

#include "driver/commands.h"
#include "passes/phase.h"
#include "text/print_graph.h"

namespace pdopt::testing {

inline std::string read_project_file(const std::string& path) {
  std::ifstream file(cat(PROJECT_ROOT, "/", path), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline Request example_request() {
  OutputFiles files;
  for (const auto* name : {"model.json", "chunk_1.dat"}) {
    files.push_back({name, {Bytes::copy_of(read_project_file(cat("examples/tiny-model/", name)))}});
  }
  return {.files = as_input(files)};
}

// Stops the tests if the text is not a graph.
Graph graph_of(std::string_view text);

// Runs the pass of this name, alone, until it changes nothing. The result must be the graph `after`, whatever its
// tensors are called, and must give the answers that `before` gives.
void expect_rewrite(std::string_view pass, std::string_view before, std::string_view after);
void expect_no_rewrite(std::string_view pass, std::string_view graph);

// A graph with one input, `x`.
struct Sketch : Builder {
  explicit Sketch(Shape shape) : Builder(own), x(own.add_input("x", {DType::kFloat32, std::move(shape)})) {}

  std::string simplified(Value* output) {
    own.add_output("y", output);
    own.erase_unused_ops();
    PassContext context;
    simplify(own, context);
    return print_graph(own, TextStyle::kComparable);
  }

  Graph own;
  Value* x;
};

}  // namespace pdopt::testing
