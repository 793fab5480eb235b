#include "packing/int8_layers.h"

#include <algorithm>

#include "packing/search.h"

namespace pdopt {
namespace {

struct Candidate {
  size_t weight;
  StoredTensor stored;
  Tensor values;
  Int8Weight int8;
};

// Nothing unless its scales run along its first two axes.
std::optional<Int8Weight> as_int8_weight(const StoredTensor& stored, const Shape& shape) {
  const auto& [width, rows, columns] = stored.encoding;
  if (width != Width::kInt8 || rank(shape) < 2 || shape[0] != rows || shape[1] != columns) return std::nullopt;
  const auto scales = [&](int64_t first, int64_t count) {
    Tensor values({DType::kFloat32, {count}});
    for (int64_t i = 0; i < count; ++i) values.set(i, scale_at(stored, first + i));
    return values;
  };
  const Tensor codes({DType::kInt8, shape}, stored.bytes.slice(2 * (rows + columns), element_count(shape)));
  return Int8Weight{codes, scales(0, rows), scales(rows, columns)};
}

Errors worse_of(const Errors& a, const Errors& b) {
  Errors worse = a.output > b.output ? a : b;
  worse.layer = std::max(a.layer, b.layer);
  worse.first_layer = std::max(a.first_layer, b.first_layer);
  return worse;
}

}  // namespace

Result<Names> choose_int8_layers(std::vector<Weight>& weights, const Names& names, ErrorMeter& meter,
                                 const PackOptions& options, PackReport& report) {
  if (!report.complete || options.precision != Width::kInt8) return Names{};
  std::vector<Candidate> candidates;
  Search search;
  for (size_t i = 0; i < weights.size(); ++i) {
    const Weight& weight = weights[i];
    const Shape& shape = weight.exact.shape();
    const int64_t work = names[i].empty() ? 0 : to_int(meter.int8_work(names[i], shape));
    if (work == 0 || weight.narrowest != Width::kInt8) continue;
    const StoredTensor stored = stored_as(Width::kInt8, weight.exact, weight.use);
    const std::optional<Int8Weight> int8 = as_int8_weight(stored, shape);
    if (!int8) continue;
    candidates.push_back({i, stored, expanded(stored, shape), *int8});
    search.gains.push_back(work);
  }
  const auto measure = [&](Tensors values, const Changes& changes, const Settles& settles_it, bool is_in_int8) {
    Int8ByName in_int8;
    for (const size_t change : changes) {
      const Candidate& candidate = candidates[change];
      values[candidate.weight] = candidate.values;
      if (is_in_int8) in_int8[names[candidate.weight]] = candidate.int8;
    }
    return meter.measure(values, settles_it, in_int8);
  };
  search.measure_alone = [&, exact = exact_values(weights)](const Changes& changes, const Settles& settles_it) {
    return measure(exact, changes, settles_it, true);
  };
  search.measure = [&, stored = stored_values(weights)](const Changes& changes,
                                                        const Settles& settles_it) -> Result<Errors> {
    const Errors errors = TRY(measure(stored, changes, settles_it, true));
    return settles_it(errors) ? errors : worse_of(errors, TRY(measure(stored, changes, settles_it, false)));
  };
  search.is_too_much = [budget = arithmetic_budget(options)](const Errors& errors, int64_t) {
    return !budget.is_good(errors) && !budget.is_bearable(errors);
  };
  const Choice choice = TRY(choose_changes(search, meter.work()));

  Names chosen;
  for (const size_t change : choice.changes) {
    const Candidate& candidate = candidates[change];
    chosen.push_back(names[candidate.weight]);
    weights[candidate.weight].stored = candidate.stored;
    report.int8_share += static_cast<double>(search.gains[change]) / meter.work();
  }
  report.errors = choice.errors.value_or(report.errors);
  return chosen;
}

}  // namespace pdopt
