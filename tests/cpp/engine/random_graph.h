// Graphs that mix the engine's steps at random, for the tests and for the fuzzer.
#pragma once

#include <string>
#include <string_view>

#include "ops/op_def.h"

namespace pdopt::testing {

// Empty if the answers agree, to within rounding.
std::string mismatch_of(const Tensors& wanted, const Result<Tensors>& found);

// Builds the graph that the bytes choose. Gives how the engine differs from the evaluator on it, or nothing.
std::string try_random_graph(std::string_view choices);

}  // namespace pdopt::testing
