// A class or a detection is chosen from scores, and jumps when two of them are nearly tied. So the smallest error in
// the scores can change it, and such outputs are compared by how many of them change.
#pragma once

#include "ops/difference.h"
#include "verify/trace.h"

namespace pdopt {

struct ChoiceChanges {
  int64_t total = 0;
  int64_t changed = 0;
  // The farthest that a detection is from the nearest one of the other answer, relative to its column's largest value.
  // One of another class is 1 away.
  Difference farthest_row;

  double share() const { return total == 0 ? 0 : static_cast<double>(changed) / static_cast<double>(total); }
};

// Whether an output is the rows that a suppression gives.
bool gives_detections(const Graph& graph);
// "detections" or "labels".
const char* name_of_choices(const Graph& graph);

// `expected` is a trace of `graph`. Labels are paired by position, and detections are compared as sets.
ChoiceChanges changes_in_choices(const Graph& graph, const Trace& expected, const Trace& actual);

// For answers that come without their graph, as those of two runtimes do. An output whose rows are a class, a score and
// a box holds detections, which may come in any order. Gives the difference in the output that differs most.
Difference difference_in_answers(std::span<const Tensor> expected, std::span<const Tensor> actual);

}  // namespace pdopt
