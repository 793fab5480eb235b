#include "ir/summary.h"

#include <algorithm>

#include "base/json.h"

namespace pdopt {

void write_tensors(JsonWriter& json, std::string_view key, const std::vector<NamedType>& tensors) {
  json.key(key).begin_array();
  for (const auto& [name, type] : tensors) {
    Shape shape = type.shape;
    std::ranges::replace_if(shape, is_symbol, kUnknown);
    json.value(Attributes{{"name", name}, {"dtype", std::string(dtype_name(type.dtype))}, {"shape", shape}});
  }
  json.end_array();
}

void describe_interface(const Graph& graph, Summary& summary) {
  for (const Value* input : graph.inputs()) summary.inputs.push_back({input->name, input->type});
  for (const Op* fetch : graph.outputs()) summary.outputs.push_back({output_name(fetch), fetch->input()->type});
}

}  // namespace pdopt
