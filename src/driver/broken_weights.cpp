#include "driver/broken_weights.h"

#include <algorithm>
#include <cmath>

#include "ops/op_def.h"

namespace pdopt {

std::optional<Diagnostic> find_negative_variance(const Loaded& loaded) {
  for (const Op* op : loaded.model.graph.sorted_ops()) {
    const Value* variance = op->is(ops::batch_norm) ? op->input("Variance") : nullptr;
    if (!variance || !variance->data) continue;
    for (int64_t i = 0; i < variance->data->size(); ++i) {
      if (variance->data->at(i) + op->attrs[attr::epsilon] >= 0) continue;
      return about_tensor(variance->name, error("broken-weights",
                                                cat("the variance ", quoted(variance->name), " holds ",
                                                    variance->data->at(i), ", so its batch norm answers NaN"),
                                                advice_on_weights(loaded)));
    }
  }
  return std::nullopt;
}

std::optional<Name> output_of_nan(const Trace& trace) {
  for (const Trace::Entry& output : trace.outputs) {
    int64_t count = 0;
    while (count < output.size && std::isnan(output.values.at(count))) ++count;
    if (count > 0 && count == output.size) return output.name;
  }
  return std::nullopt;
}

std::string_view advice_on_weights(const Loaded& loaded) {
  if (!loaded.paddlejs || loaded.paddlejs->chunk_files.empty()) return "The weights may belong to another model.";
  return "Weights are found by the order of `vars`. If an editor or a formatter has reordered `vars`, restore the "
         "original JSON file.";
}

}  // namespace pdopt
