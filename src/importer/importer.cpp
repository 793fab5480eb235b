#include "importer/importer.h"

#include "importer/known_op.h"
#include "importer/spelling.h"

namespace pdopt {

Importer::Importer(Graph& graph, const std::vector<OpDesc>& ops, RecordedType recorded, int64_t paddle_version)
    : Wiring(graph, ops, std::move(recorded), result_names), paddle_version_(paddle_version) {}

Status Importer::add(size_t index) { return bind(index, TRY(build(index, TRY(resolve(index))))); }

Result<OpSpec> Importer::resolve(size_t index) const {
  OpSpec spec = spec_of(index);
  if (!is_known_type(spec.spelling)) return spec;
  if (const Status respelled = respell(spec, paddle_version_); !respelled) return locate(index, respelled.problem());
  // Some files say only by their results how many parts there are.
  const bool has_parts = spec.type == ops::split || spec.spelling == "unbind";
  if (has_parts && spec.attrs.get_or<int64_t>("num", 0) == 0) spec.attrs.set("num", results_of(index).size());
  return spec;
}

Result<Values> Importer::build(size_t index, OpSpec spec) {
  Result<Values> results = spec.type != ops::unknown || is_known_type(spec.spelling)
                               ? add_known_op(builder(), std::move(spec))
                               : build_unknown(index, std::move(spec));
  if (!results) return locate(index, results.problem());
  for (const Value* result : *results) {
    if (const Status fits = check_shape_limits(result->shape()); !fits) return locate(index, fits.problem());
  }
  return results;
}

Result<Values> Importer::build_unknown(size_t index, OpSpec spec) {
  Types types;
  std::vector<Word> slots;
  for (const Slot& slot : desc(index).outputs) {
    for (const Name name : slot.tensors) {
      const std::optional<TensorType> type = recorded_(name);
      if (!type && types.empty() && !is_control_flow(spec.spelling)) {
        return error("undefined-tensor", cat("this op is not known, and no shape is recorded for ", quoted(name)));
      }
      types.push_back(type.value_or(TensorType{DType::kFloat32, {0}}));
      slots.push_back(slot.name);
    }
  }
  Op* op = builder().graph().add_op(std::move(spec), nullptr, std::move(types));
  op->result_slots = std::move(slots);
  return op->results;
}

void Importer::describe_ops(bool list_nodes, Summary& summary) const {
  const size_t first = summary.nodes.size();
  Wiring::describe_ops(list_nodes, summary);
  for (Node& node : std::span(summary.nodes).subspan(first))
    node.attrs.erase_if([&](Word name, const Attribute&) { return Harmless::of(node.type).has(name); });
}

}  // namespace pdopt
