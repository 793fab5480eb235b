#include <algorithm>

#include "base/hash_tables.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

const Call::Argument& argument_in(const Call& call, SlotName slot) {
  const auto found = std::ranges::find(call.arguments, slot, &Call::Argument::slot);
  if (found == call.arguments.end()) internal_error(cat(name_of(call.op_type), " has no input ", slot));
  return *found;
}

}  // namespace

bool Call::has(SlotName slot) const { return std::ranges::count(arguments, slot, &Argument::slot) > 0; }
const TensorType& Call::type(SlotName slot) const { return *argument_in(*this, slot).type; }
const Tensor& Call::tensor(SlotName slot) const { return *argument_in(*this, slot).tensor; }

std::vector<Call::Argument> Call::list(SlotName slot) const {
  std::vector<Argument> found;
  std::ranges::copy_if(arguments, std::back_inserter(found), [&](const Argument& each) { return each.slot == slot; });
  return found;
}

OpDef& OpDef::with_operands(std::vector<AttributeOperand> operands) {
  attribute_operands = std::move(operands);
  return *this;
}

OpDef& OpDef::with_outputs(std::string_view slots) {
  outputs = slots;
  return *this;
}

OpDef& OpDef::ignoring(Word names) {
  harmless = names;
  return *this;
}

OpDef& OpDef::costing(Effort steps) {
  effort = steps;
  return *this;
}

OpDef& OpTable::define(OpType type, Trait traits, SlotSignature inputs, Attributes attrs, ShapeRule rule,
                       Kernel kernel) {
  return defs_[static_cast<size_t>(type)].emplace(OpDef{type, traits, inputs, std::move(attrs), rule, kernel});
}

const OpDef* OpTable::find(OpType type) const {
  const std::optional<OpDef>& def = defs_[static_cast<size_t>(type)];
  return def ? &*def : nullptr;
}

const OpDef* find_op(OpType type) {
  static const OpTable table = [] {
    OpTable all;
    for (const auto add :
         {add_activation_ops, add_control_flow_ops, add_convolution_ops,  add_detection_ops, add_elementwise_ops,
          add_fill_ops,       add_indexing_ops,     add_matrix_ops,       add_movement_ops,  add_normalization_ops,
          add_ordering_ops,   add_pooling_ops,      add_quantization_ops, add_recurrent_ops, add_reduction_ops,
          add_reshape_ops,    add_resize_ops,       add_sampling_ops,     add_slicing_ops,   add_suppression_ops}) {
      add(all);
    }
    return all;
  }();
  return table.find(type);
}

std::vector<const OpDef*> all_ops() {
  std::vector<const OpDef*> defs;
  for (int type = 0; type <= UINT8_MAX; ++type) {
    if (const OpDef* def = find_op(static_cast<OpType>(type))) defs.push_back(def);
  }
  return defs;
}

const OpDef* find_op_named(Word name) {
  static const NameMap<OpType> types = [] {
    NameMap<OpType> table;
    for (const OpDef* def : all_ops()) table.emplace(name_of(def->type).str(), def->type);
    return table;
  }();
  const auto found = types.find(name.text());
  return found == types.end() ? nullptr : find_op(found->second);
}

bool has_trait(OpType type, Trait traits) {
  const OpDef* def = find_op(type);
  return def && overlap(def->traits, traits);
}

Diagnostic invalid(std::string_view why) { return error("invalid-op", why); }

Result<Types> same_as_input(const Call& call) { return Types{call.type()}; }

Status require_rank(const Call& call, SlotName slot, int64_t expected) {
  if (rank(call.shape(slot)) == expected) return kOk;
  return invalid(cat(slot, " is ", shape_text(call.shape(slot)), " but must have ", expected, " dimensions"));
}

Status require_count(const Call& call, SlotName slot, int64_t expected) {
  if (!call.has(slot) || may_equal(element_count(call.shape(slot)), expected)) return kOk;
  return invalid(cat(slot, " is ", shape_text(call.shape(slot)), " but must hold ", expected, " values"));
}

Result<int64_t> checked_axis(int64_t axis, int64_t rank) {
  if (axis >= -rank && axis < rank) return from_front(axis, rank);
  return invalid(cat("there is no axis ", axis, " in a tensor of ", rank, " dimensions"));
}

Result<DType> checked_dtype(int64_t code) {
  if (const std::optional<DType> dtype = dtype_from_code(code)) return *dtype;
  return invalid(cat("the element type with code ", code, " is not supported"));
}

}  // namespace pdopt
