#include "verify/choices.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ops/op_def.h"
#include "packing/error_meter.h"

namespace pdopt {
namespace {

// A score or a corner that moves by less than this share of the largest is still the same choice.
constexpr double kSameChoice = 0.02;

bool fetches_rows(const Op* fetch) {
  const Op* source = fetch->input()->producer;
  return has_trait(source, Trait::kSuppresses) && fetch->input() == source->result();
}

// Looks for each row of `rows` among `others`. A row is a class, a score and a box.
ChoiceChanges find_rows(std::span<const float> rows, std::span<const float> others, size_t width) {
  constexpr size_t kMostRows = 1000;  // Of more, an even spread is taken, as the search is quadratic.
  std::vector<float> largest(width, std::numeric_limits<float>::min());
  for (size_t i = 0; i < rows.size(); ++i) largest[i % width] = std::max(largest[i % width], std::abs(rows[i]));
  ChoiceChanges changes;
  for (size_t row = 0; row + width <= rows.size(); row += width * (rows.size() / width / kMostRows + 1)) {
    double nearest = 1;
    bool is_kept = false;
    for (size_t other = 0; other + width <= others.size(); other += width) {
      double distance = 0;
      for (size_t column = 0; column < width; ++column) {
        const double apart = std::abs(rows[row + column] - others[other + column]) / largest[column];
        distance = std::isnan(apart) ? 1 : std::max(distance, apart);
      }
      nearest = std::min(nearest, distance);
      is_kept = is_kept || (distance <= kSameChoice && rows[row] == others[other]);
    }
    ++changes.total;
    changes.changed += is_kept ? 0 : 1;
    changes.farthest_row = std::max(changes.farthest_row, nearest);
  }
  return changes;
}

void add_rows(const Tensor& expected, const Tensor& actual, ChoiceChanges& changes) {
  // An answer with no detections may be a single -1, which is less than a row.
  const Tensor& fuller = expected.size() < actual.size() ? actual : expected;
  if (fuller.size() <= 1) return;
  const Tensor before = expected.cast(DType::kFloat32);
  const Tensor after = actual.cast(DType::kFloat32);
  const ChoiceChanges lost = find_rows(before.floats(), after.floats(), fuller.shape().back());
  const ChoiceChanges gained = find_rows(after.floats(), before.floats(), fuller.shape().back());
  changes.total += std::max(lost.total, gained.total);
  changes.changed += std::max(lost.changed, gained.changed);
  changes.farthest_row = std::max({changes.farthest_row, lost.farthest_row, gained.farthest_row});
}

void add_labels(const Tensor& expected, const Tensor& actual, ChoiceChanges& changes) {
  changes.total += expected.size();
  for (int64_t i = 0; i < expected.size(); ++i) {
    changes.changed += i < actual.size() && expected.at(i) == actual.at(i) ? 0 : 1;
  }
}

}  // namespace

bool gives_detections(const Graph& graph) { return std::ranges::any_of(graph.outputs(), fetches_rows); }

const char* name_of_choices(const Graph& graph) { return gives_detections(graph) ? "detections" : "labels"; }

ChoiceChanges changes_in_choices(const Graph& graph, const Trace& expected, const Trace& actual) {
  ChoiceChanges changes;
  for (size_t i = 0; i < std::min(expected.outputs.size(), actual.outputs.size()); ++i) {
    const Op* fetch = graph.outputs()[i];
    if (fetches_rows(fetch)) {
      add_rows(expected.outputs[i].values, actual.outputs[i].values, changes);
    } else if (has_trait(source_of_output(fetch), Trait::kFindsPosition)) {
      add_labels(expected.outputs[i].values, actual.outputs[i].values, changes);
    }
  }
  return changes;
}

}  // namespace pdopt
