// Branches and loops. A body reads what its block captures straight from the graph around it.
#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

Wire as_condition(Wire x) { return reshape(cast(x, DType::kBool), Ints{}); }

std::vector<DType> result_types(const Mapping& m) {
  std::vector<DType> types;
  for (const Value* result : m.op.results) types.push_back(result->dtype());
  return types;
}

Wire map_branch(Mapping& m) {
  const Wire condition = m.in("Condition", DType::kBool);
  const Wires captured = m.list("Captured");
  std::vector<Network::Body> bodies;
  for (const Word name : Words{"then_branch", "else_branch"}) {
    bodies.push_back(m.network.make_body(name, {}, [&] { return m.add_block(*m.op.blocks[bodies.size()], captured); }));
  }
  return m.give(m.network.add_node_with(std::move(bodies), "If", {condition}, result_types(m)));
}

Wire map_loop(Mapping& m) {
  const Graph& block = *m.op.blocks.front();
  Wires inputs{{}, as_condition(m.in("Condition"))};
  Wires body_inputs{m.network.add_signal(DType::kInt64, Shape{}), m.network.add_signal(DType::kBool, Shape{})};
  Wires arguments;
  for (const Wire first : m.list()) {
    inputs.push_back(first);
    arguments.push_back(
        body_inputs.emplace_back(m.network.add_signal(first->dtype, block.inputs()[arguments.size()]->shape())));
  }
  for (const Wire captured : m.list("Captured")) arguments.push_back(captured);
  const Network::Body body = m.network.make_body("body", body_inputs, [&] {
    Wires outputs = m.add_block(block, arguments);
    outputs.front() = as_condition(outputs.front());
    return outputs;
  });
  return m.give(m.network.add_node_with({body}, "Loop", inputs, result_types(m)));
}

}  // namespace

void add_control_flow_mappers(MapperTable& table) {
  table[ops::branch] = map_branch;
  table[ops::loop] = map_loop;
}

}  // namespace pdopt::onnx
