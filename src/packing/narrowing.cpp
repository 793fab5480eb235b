#include "packing/narrowing.h"

#include "packing/search.h"

namespace pdopt {

int64_t stored_bytes(const std::vector<Weight>& weights, StoredSize size_of) {
  int64_t total = 0;
  for (const Weight& weight : weights) total += size_of(weight.stored);
  return total;
}

Tensors exact_values(const std::vector<Weight>& weights) {
  Tensors values;
  for (const Weight& weight : weights) values.push_back(weight.exact);
  return values;
}

Tensors stored_values(const std::vector<Weight>& weights) {
  Tensors values;
  for (const Weight& weight : weights) values.push_back(expanded(weight.stored, weight.exact.shape()));
  return values;
}

Result<std::optional<Errors>> narrow(std::vector<Weight>& weights, Width width, const Budget& budget,
                                     ErrorMeter& meter) {
  struct Narrowed {
    size_t weight;
    StoredTensor stored;
    Tensor values;
  };
  std::vector<Narrowed> possible;
  Search search;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weight& weight = weights[i];
    if (width < weight.narrowest) continue;
    const StoredTensor stored = stored_as(width, weight.exact, weight.use);
    const int64_t saving = budget.size_of(weight.stored) - budget.size_of(stored);
    if (saving <= 0) continue;
    possible.push_back({i, stored, expanded(stored, weight.exact.shape())});
    search.gains.push_back(saving);
  }
  const auto measure_from = [&](const Tensors& start) {
    return [&, start](const Changes& changes, const Settles& settles_it) {
      Tensors values = start;
      for (const size_t change : changes) values[possible[change].weight] = possible[change].values;
      return meter.measure(values, settles_it);
    };
  };
  search.measure_alone = measure_from(exact_values(weights));
  search.measure = measure_from(stored_values(weights));
  search.is_too_much = [&, bytes = stored_bytes(weights, budget.size_of)](const Errors& errors, int64_t saved) {
    return !budget.is_good(errors) && (bytes - saved <= budget.size_goal || !budget.is_bearable(errors));
  };
  const Choice choice = TRY(choose_changes(search, meter.work()));
  for (const size_t change : choice.changes) weights[possible[change].weight].stored = possible[change].stored;
  return choice.errors;
}

}  // namespace pdopt
