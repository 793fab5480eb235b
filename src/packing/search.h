// Finds as many changes to a model as its errors allow, with few evaluations. Those come first that do least harm for
// what they gain.
#pragma once

#include "packing/error_meter.h"

namespace pdopt {

// Changes are known by their places in `gains`.
using Changes = std::vector<size_t>;

struct Search {
  Ints gains;
  // The errors of these changes and no others, for ranking.
  std::function<Result<Errors>(const Changes& changes, const Settles& settles_it)> measure_alone;
  // The errors of the model as it would be with these changes.
  std::function<Result<Errors>(const Changes& changes, const Settles& settles_it)> measure;
  // `earlier_gain` is that of all but the last changes that were added.
  std::function<bool(const Errors& errors, int64_t earlier_gain)> is_too_much;
};

struct Choice {
  Changes changes;
  std::optional<Errors> errors;  // As measured with exactly these. Nothing if there are none.
};

// `work` is that of one evaluation.
Result<Choice> choose_changes(const Search& search, double work);

}  // namespace pdopt
