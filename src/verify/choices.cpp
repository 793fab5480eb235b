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

Difference worse(Difference a, Difference b) { return b.relative > a.relative ? b : a; }

bool fetches_rows(const Op* fetch) {
  const Op* source = fetch->input()->producer;
  return has_trait(source, Trait::kSuppresses) && fetch->input() == source->result();
}

// Looks for each row of `rows` among `others`. A row is a class, a score and a box.
ChoiceChanges find_rows(std::span<const float> rows, std::span<const float> others, size_t width) {
  constexpr size_t kMostRows = 1000;  // Of more, an even spread is taken, as the search is quadratic.
  std::vector<float> largest(width, std::numeric_limits<float>::min());
  for (size_t i = 0; i < rows.size(); ++i) {
    if (std::isfinite(rows[i])) largest[i % width] = std::max(largest[i % width], std::abs(rows[i]));
  }
  ChoiceChanges changes;
  for (size_t row = 0; row + width <= rows.size(); row += width * (rows.size() / width / kMostRows + 1)) {
    Difference nearest{INFINITY, 1};
    for (size_t other = 0; other + width <= others.size(); other += width) {
      if (distance_between(rows[row], others[other]) > 0) continue;
      Difference distance;
      for (size_t column = 1; column < width; ++column) {
        const double apart = distance_between(rows[row + column], others[other + column]);
        distance = worse(distance, {apart, apart / largest[column]});
      }
      if (distance.relative < nearest.relative) nearest = distance;
    }
    ++changes.total;
    changes.changed += nearest.relative <= kSameChoice ? 0 : 1;
    changes.farthest_row = worse(changes.farthest_row, nearest);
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
  changes.farthest_row = worse(changes.farthest_row, worse(lost.farthest_row, gained.farthest_row));
}

void add_labels(const Tensor& expected, const Tensor& actual, ChoiceChanges& changes) {
  changes.total += expected.size();
  for (int64_t i = 0; i < expected.size(); ++i) {
    changes.changed += i < actual.size() && expected.at(i) == actual.at(i) ? 0 : 1;
  }
}

constexpr int64_t kDetectionFields = 6;

// Without the rows of class -1, which stand for none. Nothing if the tensor is something else.
std::optional<Tensor> detections_in(const Tensor& tensor) {
  const bool says_none = tensor.size() == 1 && tensor.at(0) == -1;
  const bool has_rows = rank(tensor.shape()) == 2 && tensor.shape()[1] == kDetectionFields;
  if (!has_rows && !says_none && tensor.size() > 0) return std::nullopt;
  std::vector<float> rows;
  for (int64_t row = 0; has_rows && row < tensor.size(); row += kDetectionFields) {
    const double label = tensor.at(row);
    if (label != std::trunc(label)) return std::nullopt;
    for (int64_t field = 0; label != -1 && field < kDetectionFields; ++field)
      rows.push_back(static_cast<float>(tensor.at(row + field)));
  }
  return Tensor::of_floats({std::ssize(rows) / kDetectionFields, kDetectionFields}, rows);
}

Difference difference_in_answer(const Tensor& expected, const Tensor& actual) {
  const std::optional<Tensor> rows = detections_in(expected);
  const std::optional<Tensor> others = detections_in(actual);
  if (!rows || !others) return difference_between(expected, actual);
  if (rows->size() != others->size()) return kIncomparable;
  ChoiceChanges changes;
  add_rows(*rows, *others, changes);
  return std::isinf(changes.farthest_row.absolute) ? kIncomparable : changes.farthest_row;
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

Difference difference_in_answers(std::span<const Tensor> expected, std::span<const Tensor> actual) {
  if (expected.size() != actual.size()) return kIncomparable;
  Difference worst;
  for (size_t i = 0; i < expected.size(); ++i) worst = worse(worst, difference_in_answer(expected[i], actual[i]));
  return worst;
}

}  // namespace pdopt
