#include "packing/narrowing.h"
#include "base/ordering.h"

#include <algorithm>

namespace pdopt {
namespace {

struct Change {
  size_t weight;
  StoredTensor stored;
  Tensor values;
  int64_t saving;
};

// Changes that are measured together, and then made together or not at all.
struct ChangeGroup {
  std::vector<Change> changes;
  int64_t saving = 0;
  double harm_per_byte = 0;
};

std::vector<Change> possible_changes(const std::vector<Weight>& weights, Width width, StoredSize size_of) {
  std::vector<Change> changes;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weight& weight = weights[i];
    if (width < weight.narrowest) continue;
    const StoredTensor stored = stored_as(width, weight.exact, weight.use);
    const int64_t saving = size_of(weight.stored) - size_of(stored);
    if (saving > 0) changes.push_back({i, stored, expanded(stored, weight.exact.shape()), saving});
  }
  return changes;
}

// Each group costs one evaluation, so a heavy model gets fewer.
int64_t affordable_groups(const ErrorMeter& meter) {
  constexpr double kMultiplications = 1.5e10;
  return static_cast<int64_t>(std::clamp(kMultiplications / (meter.work() + 1), 8.0, 24.0));
}

// Groups of about equal savings: the large weights stand alone, and the small ones share.
std::vector<ChangeGroup> grouped(std::vector<Change> changes, int64_t count) {
  sort_by(changes, [](const Change& each) { return -each.saving; });
  int64_t remaining = 0;
  for (const Change& change : changes) remaining += change.saving;
  std::vector<ChangeGroup> groups;
  for (auto change = changes.begin(); change != changes.end(); --count) {
    ChangeGroup& group = groups.emplace_back();
    do {
      group.saving += change->saving;
      group.changes.push_back(std::move(*change++));
    } while (change != changes.end() && group.saving * count < remaining);
    remaining -= group.saving;
  }
  return groups;
}

std::vector<Tensor> changed_by(std::span<const ChangeGroup> groups, std::vector<Tensor> values) {
  for (const ChangeGroup& group : groups) {
    for (const Change& change : group.changes) values[change.weight] = change.values;
  }
  return values;
}

// One input is enough to rank them, though not to accept them.
Status sort_by_harm(std::vector<ChangeGroup>& groups, const std::vector<Weight>& weights, ErrorMeter& meter) {
  std::vector<Tensor> exact;
  for (const Weight& weight : weights) exact.push_back(weight.exact);
  for (ChangeGroup& group : groups) {
    const Errors errors = TRY(meter.measure(changed_by({&group, 1}, exact), [](const Errors&) { return true; }));
    group.harm_per_byte = errors.harm / static_cast<double>(group.saving);
  }
  sort_by(groups, std::mem_fn(&ChangeGroup::harm_per_byte));
  return kOk;
}

}  // namespace

int64_t stored_bytes(const std::vector<Weight>& weights, StoredSize size_of) {
  int64_t total = 0;
  for (const Weight& weight : weights) total += size_of(weight.stored);
  return total;
}

Result<std::optional<Errors>> narrow(std::vector<Weight>& weights, Width width, const Budget& budget,
                                     ErrorMeter& meter) {
  std::vector<ChangeGroup> groups = grouped(possible_changes(weights, width, budget.size_of), affordable_groups(meter));
  std::optional<Errors> accepted;
  if (groups.empty()) return accepted;
  std::vector<Tensor> current;
  for (const Weight& weight : weights) current.push_back(expanded(weight.stored, weight.exact.shape()));

  // Measures the first `count` groups, and keeps their errors if the budget allows them.
  const auto try_first = [&](size_t count) -> Result<bool> {
    int64_t bytes_without_last = stored_bytes(weights, budget.size_of);
    for (size_t i = 0; i + 1 < count; ++i) bytes_without_last -= groups[i].saving;
    const auto is_too_much = [&](const Errors& errors) {
      const bool is_needed = bytes_without_last > budget.size_goal;
      return !budget.is_good(errors) && (!is_needed || !budget.is_bearable(errors));
    };
    const Errors errors = TRY(meter.measure(changed_by({groups.data(), count}, current), is_too_much));
    if (is_too_much(errors)) return false;
    accepted = errors;
    return true;
  };
  size_t count = groups.size();
  if (!TRY(try_first(count))) {
    TRY(sort_by_harm(groups, weights, meter));
    // In the new order, even the last group may be needed to reach the size goal.
    size_t too_many = count + 1;
    for (count = 0; count + 1 < too_many;) {
      const size_t middle = (count + too_many) / 2;
      (TRY(try_first(middle)) ? count : too_many) = middle;
    }
  }
  for (const ChangeGroup& group : std::span(groups).first(count)) {
    for (const Change& change : group.changes) weights[change.weight].stored = change.stored;
  }
  return accepted;
}

}  // namespace pdopt
