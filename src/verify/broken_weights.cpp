#include "verify/broken_weights.h"

#include <algorithm>
#include <cmath>

#include "ops/blocks.h"

namespace pdopt {

Status check_variances(const Model& model) {
  for (const Op* op : nested_ops(model.graph)) {
    const Value* variance = op->is(ops::batch_norm) ? op->input("Variance") : nullptr;
    if (!variance || !variance->data || variance->dtype() != DType::kFloat32) continue;
    const std::span<const float> values = variance->data->floats();
    const auto found = std::ranges::find_if(
        values, [least = -op->attrs[attr::epsilon]](float each) { return each < least || std::isnan(each); });
    if (found == values.end()) continue;
    return about_tensor(variance->name, error("broken-weights",
                                              cat("the variance ", quoted(variance->name), " holds ", double{*found},
                                                  ", so its batch norm answers NaN"),
                                              model.advice_on_weights));
  }
  return kOk;
}

std::optional<Name> output_of_nan(const Trace& trace) {
  for (const Trace::Entry& output : trace.outputs) {
    int64_t count = 0;
    while (count < output.size && std::isnan(output.values.at(count))) ++count;
    if (count > 0 && count == output.size) return output.name;
  }
  return std::nullopt;
}

}  // namespace pdopt
