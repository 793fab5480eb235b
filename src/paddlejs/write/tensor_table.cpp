#include "paddlejs/write/tensor_table.h"
#include "importer/naming.h"
#include "paddlejs/runtime/textures.h"

#include <algorithm>

namespace pdopt::paddlejs {
namespace {

// The runtime gives these endings a meaning, JavaScript visits numeric keys out of order, and the rest are taken.
bool is_hazardous(std::string_view name) {
  return name.ends_with("_packed") || name.ends_with("_image") ||
         std::ranges::all_of(name, [](char letter) { return letter >= '0' && letter <= '9'; }) ||
         is_one_of(name, "image feed fetch fetch_pack img_origin img_pre_processed __proto__");
}

// Whether channels-last bytes are in the same order as channels-first ones.
bool ignores_layout(const Shape& shape) {
  const Shape padded = with_leading_ones(shape, 4);
  return padded[1] == 1 || padded[2] * padded[3] == 1;
}

}  // namespace

TensorTable::TensorTable(const Model& model, Document& document)
    : document_(document), entries_(model.graph.value_id_limit()), unread_weight_used_(model.unread_weights.size()) {
  // They come first, all of them and in order, so that each still finds its bytes.
  for (const UnreadWeight& weight : model.unread_weights) {
    document_.add_var({unique_name(weight.name), with_leading_ones(weight.shape, 1), true});
  }
  const Value* input = model.graph.inputs().front();
  entries_[input->id].var = add_var(kInputName, with_leading_ones(input->shape(), 4));
}

Name TensorTable::unique_name(Name wanted) {
  if (is_hazardous(wanted)) wanted = cat(wanted, ".0");
  Name name = wanted;
  while (name_uses_[name] > 0) name = cat(wanted, ".", name_uses_[wanted]++);
  name_uses_[name] = 1;
  return name;
}

void TensorTable::reserve(Name name, const Value* value) {
  // As the last tensor, it cannot be mistaken for the input.
  const bool harmless = name.str().ends_with("_image") && name_uses_[name]++ == 0;
  reserved_[value] = harmless ? name : unique_name(name);
}

size_t TensorTable::add_var(Name name, Shape shape) {
  document_.add_var({name, std::move(shape)});
  return document_.vars().size() - 1;
}

void TensorTable::begin_op(const Value* result) {
  if (!reserved_.contains(result))
    reserved_[result] = unique_name(result->name.empty() ? cat(kUnnamedPrefix, ++unnamed_) : result->name);
  op_name_ = reserved_[result];
}

Name TensorTable::define(const Value* value, bool pinned) {
  begin_op(value);
  Name name = reserved_.extract(value).mapped();
  entries_[value->id] = {add_var(name, with_leading_ones(value->shape(), pinned ? 1 : 4)),
                         !pinned && value->uses.size() == 1};
  return name;
}

Name TensorTable::scratch(std::string_view purpose, const Shape& shape) {
  return named(cat(op_name_, ".", purpose), shape);
}

Name TensorTable::named(Name name, const Shape& shape) {
  return document_.vars()[add_var(unique_name(name), shape)].name;
}

Name TensorTable::define_reserved(const Shape& shape) {
  return document_.vars()[add_var(reserved_[nullptr], shape)].name;
}

Name TensorTable::copy_of_input() { return named("image.copy", Shape(document_.find_var(kInputName)->shape)); }

void TensorTable::alias(const Value* value, const Value* source) {
  if (source->is_weight()) any_rank(source);
  entries_[value->id] = entries_[source->id];
  entries_[value->id].reshapable &= value->uses.size() == 1;
}

size_t TensorTable::weight_var(const Value* weight, const Shape& shape) {
  const auto [found, is_new] = weight_vars_.try_emplace({weight->id, shape}, document_.vars().size());
  if (!is_new) return found->second;
  // An output's own name is taken by the op that copies it.
  const bool is_output = weight->uses.size() == 1 && weight->uses.front().op->type == ops::fetch;
  const Name name = is_output ? "constant_output" : weight->name.empty() ? cat(op_name_, ".weight") : weight->name;
  // The runtime reads every weight as float32, also the sizes that an output or a user's own op holds.
  document_.add_var({unique_name(name), shape, true, weight->data->cast(DType::kFloat32).reshaped(shape)});
  return found->second;
}

// Its bytes are stored once, so only the first reader can choose its shape.
size_t TensorTable::unread_weight_var(const Value* weight, const Shape& shape) {
  const size_t index = weight->unread_weight.value_or(0);
  Shape& recorded = document_.mutable_vars()[index].shape;
  const bool keeps_order = !document_.channels_last || with_leading_ones(recorded, 4) == with_leading_ones(shape, 4) ||
                           (ignores_layout(recorded) && ignores_layout(shape));
  if (!unread_weight_used_[index] && keeps_order) recorded = shape;
  unread_weight_used_[index] = true;
  return index;
}

Name TensorTable::reshaped_copy(size_t var, const Shape& shape) {
  Name& name = copies_[{var, shape}];
  if (!name.empty()) return name;
  name = scratch("operand", shape);
  document_.ops.push_back({{"reshape2", {{"X", {document_.vars()[var].name}}}, {{"Out", {name}}}, {{"shape", shape}}}});
  return name;
}

Name TensorTable::any_rank(const Value* value) {
  if (!value->is_weight()) return document_.vars()[entries_[value->id].var].name;
  Name name = shaped(value, with_leading_ones(without_leading_ones(paddlejs::four_dimensional(value->shape())), 1));
  entries_[value->id].var = document_.find_var(name) - document_.vars().data();
  return name;
}

Name TensorTable::shaped(const Value* value, const Shape& shape) {
  const Entry& entry = entries_[value->id];
  const size_t index = value->data            ? weight_var(value, shape)
                       : value->unread_weight ? unread_weight_var(value, shape)
                                              : entry.var;
  Var& var = document_.mutable_vars()[index];
  if (entry.reshapable && with_leading_ones(var.shape, 4) == with_leading_ones(shape, 4)) var.shape = shape;
  if (entry.reshapable && var.shape != shape && value->producer->type == ops::reshape2) {
    // Rather than reshape it twice, have its own reshape give the shape that is wanted.
    const auto writes_var = [&](const RuntimeOp& op) {
      return std::ranges::count(tensors_in(op.outputs, "Out"), var.name) > 0;
    };
    const auto maker = std::find_if(document_.ops.rbegin(), document_.ops.rend(), writes_var);
    if (maker->type == name_of(ops::reshape2) && maker->fused.empty()) maker->attrs.set("shape", var.shape = shape);
  }
  return var.shape == shape ? var.name : reshaped_copy(index, shape);
}

}  // namespace pdopt::paddlejs
