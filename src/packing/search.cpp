#include "packing/search.h"

#include <algorithm>
#include <numeric>

#include "base/ordering.h"

namespace pdopt {
namespace {

// Changes that are measured together, and then made together or not at all.
struct ChangeGroup {
  Changes changes;
  int64_t gain = 0;
  double harm_per_gain = 0;
};

// Each group costs one evaluation, so a heavy model gets fewer.
int64_t affordable_groups(double work) {
  constexpr double kMultiplications = 1.5e10;
  return static_cast<int64_t>(std::clamp(kMultiplications / (work + 1), 8.0, 24.0));
}

// Groups of about equal gains: the large changes stand alone, and the small ones share.
std::vector<ChangeGroup> grouped(const Ints& gains, int64_t count) {
  Changes changes(gains.size());
  std::iota(changes.begin(), changes.end(), 0);
  sort_by(changes, [&](size_t change) { return -gains[change]; });
  int64_t remaining = std::reduce(gains.begin(), gains.end());
  std::vector<ChangeGroup> groups;
  for (auto change = changes.begin(); change != changes.end(); --count) {
    ChangeGroup& group = groups.emplace_back();
    do {
      group.gain += gains[*change];
      group.changes.push_back(*change++);
    } while (change != changes.end() && group.gain * count < remaining);
    remaining -= group.gain;
  }
  return groups;
}

// One input is enough to rank them, though not to accept them.
Status sort_by_harm(std::vector<ChangeGroup>& groups, const Search& search) {
  for (ChangeGroup& group : groups) {
    const Errors errors = TRY(search.measure_alone(group.changes, [](const Errors&) { return true; }));
    group.harm_per_gain = errors.harm / static_cast<double>(group.gain);
  }
  sort_by(groups, std::mem_fn(&ChangeGroup::harm_per_gain));
  return kOk;
}

}  // namespace

Result<Choice> choose_changes(const Search& search, double work) {
  std::vector<ChangeGroup> groups = grouped(search.gains, affordable_groups(work));
  Choice choice;
  // Measures the first `count` groups, and keeps them if the budget allows it.
  const auto try_first = [&](size_t count) -> Result<bool> {
    Changes changes;
    int64_t earlier_gain = -groups[count - 1].gain;
    for (const ChangeGroup& group : std::span(groups).first(count)) {
      std::ranges::copy(group.changes, std::back_inserter(changes));
      earlier_gain += group.gain;
    }
    const auto is_too_much = [&](const Errors& errors) { return search.is_too_much(errors, earlier_gain); };
    const Errors errors = TRY(search.measure(changes, is_too_much));
    if (is_too_much(errors)) return false;
    choice = {changes, errors};
    return true;
  };
  if (groups.empty() || TRY(try_first(groups.size()))) return choice;
  TRY(sort_by_harm(groups, search));
  // In the new order, even the last group may be needed to reach a goal.
  for (size_t count = 0, too_many = groups.size() + 1; count + 1 < too_many;) {
    const size_t middle = (count + too_many) / 2;
    (TRY(try_first(middle)) ? count : too_many) = middle;
  }
  return choice;
}

}  // namespace pdopt
