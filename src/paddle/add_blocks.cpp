#include "paddle/add_blocks.h"

#include <algorithm>
#include <cmath>

#include "ops/blocks.h"
#include "ops/family.h"
#include "ops/inference.h"
#include "paddle/add_op.h"

namespace pdopt::paddle {
namespace {

// Adds the block's ops to `graph`, and gives its results.
Result<Values> import_block(Graph& graph, const Program& program, const BlockDesc& block, const Values& arguments) {
  if (arguments.size() != block.arguments.size()) return invalid("its block does not fit its inputs");
  Importer importer(
      graph, block.ops,
      [&](Name name) {
        const StoredType* recorded = program.type_of(name);
        return recorded ? std::optional(recorded->in_graph()) : std::nullopt;
      },
      program.version);
  for (size_t i = 0; i < arguments.size(); ++i) importer.define(block.arguments[i], arguments[i]);
  for (const size_t index : TRY(importer.schedule(block.results))) TRY(add_op(importer, program, index));
  Values results;
  for (const Name name : block.results) results.push_back(importer.final_value(name));
  return results;
}

// A block whose ops are there, and whose outputs are yet to be declared.
struct OpenBlock {
  std::shared_ptr<Graph> graph;
  Values results;
  Values captured;

  std::shared_ptr<Graph> closed() const {
    for (Value* result : results) graph->add_output(result->name, result);
    graph->erase_unused_ops();
    return graph;
  }
};

Result<OpenBlock> open_block(Graph& outer, const Program& program, const BlockDesc& desc, const Types& carried,
                             const Values& captured) {
  OpenBlock block{outer.new_block()};
  Values arguments;
  for (const TensorType& type : carried) arguments.push_back(block.graph->add_input({}, type));
  for (Value* value : captured) arguments.push_back(capture(*block.graph, value, block.captured));
  block.results = TRY(import_block(*block.graph, program, desc, arguments));
  return block;
}

bool is_same_kind(const TensorType& a, const TensorType& b) {
  return a.dtype == b.dtype && a.shape.size() == b.shape.size();
}

bool is_empty_array(const Value* value) { return value->shape() == Shape{0}; }

bool is_unset(const Value* value) {
  const std::optional<Tensor> known = known_values(value);
  return is_empty_array(value) || (known && known->size() == 1 && std::abs(known->at(0) / kUnsetValue - 1) < 1e-5);
}

// Stands in for a value that has not been set, where the graph needs one of this type.
Value* blank_like(Graph& graph, const Value* unset, TensorType type) {
  std::ranges::replace_if(type.shape, is_symbol, 1);
  if (is_empty_array(unset) && !type.shape.empty())
    return graph.add_weight(Tensor({type.dtype, with_dim(type.shape, 0, 0)}));
  return Builder(graph).full(type.shape, 0, type.dtype);
}

Result<Values> add_branch(Builder& builder, const Program& program, const OpDesc& desc, const OpSpec& given) {
  if (desc.blocks.size() != 2) return invalid("it needs two blocks");
  const Values captured = given.input_list("Captured");
  // The way that is not taken may make no sense at these sizes, so it is not even read.
  if (const std::optional<Tensor> known = known_values(given.input("Condition"))) {
    return import_block(builder.graph(), program, desc.blocks[known->at(0) != 0 ? 0 : 1], captured);
  }
  std::array ways{TRY(open_block(builder.graph(), program, desc.blocks[0], {}, captured)),
                  TRY(open_block(builder.graph(), program, desc.blocks[1], {}, captured))};
  if (ways[0].results.size() != ways[1].results.size()) return invalid("its blocks do not give as many results");
  for (size_t i = 0; i < ways[0].results.size(); ++i) {
    for (const size_t way : {0, 1}) {
      Value*& result = ways[way].results[i];
      const Value* other = ways[1 - way].results[i];
      if (is_unset(result) && !is_unset(other)) result = blank_like(*ways[way].graph, result, other->type);
    }
  }
  OpSpec spec{.type = ops::branch,
              .inputs = {{"Condition", given.input("Condition")}},
              .blocks = {ways[0].closed(), ways[1].closed()}};
  for (Value* value : ways[0].captured) spec.inputs.push_back({"Captured", value});
  return TRY(builder.try_add(std::move(spec)))->results;
}

// The types of what a loop carries have to hold for every turn. They start as those of the first turn, and each size
// that the body changes is left open.
class CarriedValues {
 public:
  explicit CarriedValues(Values first) : first_(std::move(first)), is_retyped_(first_.size()) {
    for (const Value* value : first_) types_.push_back(value->type);
  }

  const Values& first() const { return first_; }
  const Types& types() const { return types_; }

  // Says whether the types had to change, so that the body has to be read again.
  bool adapt_to(Graph& outer, const OpenBlock& body) {
    const Types before = types_;
    for (size_t i = 0; i < first_.size(); ++i) {
      const Value* argument = body.graph->inputs()[i];
      const Value* next = body.results[i + 1];
      const bool is_placeholder =
          is_unset(first_[i]) || (argument->uses.empty() && !is_same_kind(types_[i], next->type));
      if (next != argument && is_placeholder && !is_retyped_[i] && next->type != argument->type) {
        first_[i] = blank_like(outer, first_[i], next->type);
        types_[i] = first_[i]->type;
        is_retyped_[i] = true;
      }
      if (!is_same_kind(types_[i], next->type)) continue;
      for (size_t axis = 0; axis < types_[i].shape.size(); ++axis) {
        if (types_[i].shape[axis] != next->shape()[axis]) types_[i].shape[axis] = kUnknown;
      }
    }
    return types_ != before;
  }

 private:
  Values first_;
  Types types_;
  std::vector<bool> is_retyped_;
};

Result<Values> add_loop(Builder& builder, const Program& program, const OpDesc& desc, const OpSpec& given) {
  constexpr int kMostReadings = 6;
  CarriedValues carried(given.input_list());
  if (desc.blocks.size() != 1 || desc.blocks[0].results.size() != carried.first().size() + 1)
    return invalid("its block does not fit its inputs");
  const std::optional<Tensor> known = known_values(given.input("Condition"));
  if (known && known->at(0) == 0) return carried.first();
  for (int reading = 0; reading < kMostReadings; ++reading) {
    const OpenBlock body =
        TRY(open_block(builder.graph(), program, desc.blocks[0], carried.types(), given.input_list("Captured")));
    if (carried.adapt_to(builder.graph(), body)) continue;
    OpSpec spec{.type = ops::loop, .inputs = {{"Condition", given.input("Condition")}}, .blocks = {body.closed()}};
    for (Value* value : carried.first()) spec.inputs.push_back({"X", value});
    for (Value* value : body.captured) spec.inputs.push_back({"Captured", value});
    return TRY(builder.try_add(std::move(spec)))->results;
  }
  return invalid("the shapes of what it carries do not settle");
}

}  // namespace

Status add_op_with_blocks(Importer& importer, const Program& program, size_t index) {
  const OpDesc& desc = importer.desc(index);
  const OpSpec given = TRY(importer.resolve(index));
  const Values condition = given.input_list("Condition");
  const Result<Values> results =
      condition.size() != 1 || !may_equal(element_count(condition[0]->shape()), 1)
          ? invalid("its condition is not one value")
          : (desc.type == kLoop ? add_loop : add_branch)(importer.builder(), program, desc, given);
  if (results) return importer.bind(index, *results);
  return results.problem().op.empty() ? importer.locate(index, results.problem()) : results.problem();
}

}  // namespace pdopt::paddle
