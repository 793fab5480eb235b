#include <algorithm>

#include "ir/hash_tables.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

const Call::Argument& argument_in(const Call& call, Word slot) {
  const auto found = std::ranges::find(call.arguments, slot, &Call::Argument::slot);
  if (found == call.arguments.end()) internal_error(cat(call.op_type, " has no input ", slot));
  return *found;
}

}  // namespace

bool Call::has(Word slot) const { return std::ranges::count(arguments, slot, &Argument::slot) > 0; }
const TensorType& Call::type(Word slot) const { return *argument_in(*this, slot).type; }
const Tensor& Call::tensor(Word slot) const { return *argument_in(*this, slot).tensor; }

std::vector<Call::Argument> Call::list(Word slot) const {
  std::vector<Argument> found;
  std::ranges::copy_if(arguments, std::back_inserter(found), [&](const Argument& each) { return each.slot == slot; });
  return found;
}

const std::vector<OpDef>& all_ops() {
  static const OpTable table = [] {
    OpTable ops;
    for (const auto add : {add_activation_ops, add_convolution_ops, add_detection_ops, add_elementwise_ops,
                           add_fill_ops, add_matrix_ops, add_movement_ops, add_normalization_ops, add_pooling_ops,
                           add_recurrent_ops, add_reduction_ops, add_reshape_ops, add_resize_ops, add_slicing_ops}) {
      add(ops);
    }
    return ops;
  }();
  return table;
}

const OpDef* find_op(Word type) {
  static const NameMap<size_t> indices = [] {
    NameMap<size_t> table;
    for (const OpDef& def : all_ops()) table.emplace(def.type.str(), table.size());
    return table;
  }();
  const auto found = indices.find(type.text());
  return found == indices.end() ? nullptr : &all_ops()[found->second];
}

Diagnostic invalid(std::string_view why) { return error("invalid-op", why); }

Result<Types> same_as_input(const Call& call) { return Types{call.type()}; }

Status require_rank(const Call& call, Word slot, int64_t expected) {
  if (rank(call.shape(slot)) == expected) return kOk;
  return invalid(cat(slot, " is ", shape_text(call.shape(slot)), " but must have ", expected, " dimensions"));
}

Status require_count(const Call& call, Word slot, int64_t expected) {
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
