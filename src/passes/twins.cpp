#include "passes/twins.h"

#include <algorithm>

namespace pdopt {
namespace {

size_t mixed(size_t hash, size_t with) { return (hash ^ with) * 16777619U + (hash >> 13); }

size_t hash_of(const Attribute& attribute) {
  size_t hash = 0;
  if (const auto* number = attribute.get_if<double>()) hash = std::hash<double>()(*number);
  if (const auto* integer = attribute.get_if<int64_t>()) hash = static_cast<size_t>(*integer);
  if (const auto* ints = attribute.get_if<Ints>()) {
    for (const int64_t each : *ints) hash = mixed(hash, static_cast<size_t>(each));
  }
  return hash;
}

bool same_operand(const Operand& a, const Operand& b) { return a.value == b.value && a.slot == b.slot; }

size_t hash_of(const TensorType& type, std::string_view bytes) {
  return mixed(mixed(hash_of(type.shape), static_cast<size_t>(type.dtype)), std::hash<std::string_view>()(bytes));
}

}  // namespace

Op* Twins::of(Op& op) {
  size_t hash = static_cast<size_t>(op.type);
  for (const Operand& operand : op.inputs) hash = mixed(hash, operand.value->id);
  for (const auto& [name, value] : op.attrs) hash = mixed(hash, hash_of(value));
  Op*& seen = ops_by_hash_[hash];
  if (seen && seen != &op && !seen->erased && seen->type == op.type && seen->attrs == op.attrs &&
      seen->blocks == op.blocks && std::ranges::equal(seen->inputs, op.inputs, same_operand)) {
    return seen;
  }
  seen = &op;
  return nullptr;
}

Value* Twins::of(Value* weight) {
  Value*& twin = known_twins_[weight->id];
  if (twin && twin->data) return twin;
  // The start tells almost all weights apart, at no cost however large they are.
  constexpr size_t kStart = 64;
  const std::string_view bytes = weight->data->bytes().text();
  twin = first_with_key(hash_of(weight->type, bytes.substr(0, kStart)), weight);
  if (!twin) twin = first_with_key(hash_of(weight->type, bytes), weight);
  return twin = twin ? twin : weight;
}

// Null if that one has other values.
Value* Twins::first_with_key(size_t key, Value* weight) {
  Value*& first = weights_by_hash_[key];
  if (!first || !first->data) first = weight;
  return first == weight || first->data == weight->data ? first : nullptr;
}

}  // namespace pdopt
