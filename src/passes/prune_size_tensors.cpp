// reshape(x, ShapeTensor: concat(slice(shape(x)), 4, 48))  ->  reshape(x, shape: [1, 4, 48])
//
// An operand that stands for an attribute becomes that attribute when inference knows its values. What only fed it
// then goes by itself. A reshape does not need fixed sizes: 0 and -1 can stand for unknown ones.
#include <algorithm>
#include <cmath>

#include "ops/inference.h"
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool is_fixed(const Attribute& value) {
  if (const auto* ints = value.get_if<Ints>()) return !has_symbols(*ints);
  if (const auto* integer = value.get_if<int64_t>()) return !is_symbol(*integer);
  if (const auto* number = value.get_if<double>()) return !std::isnan(*number);
  return std::ranges::none_of(*value.get_if<Floats>(), [](double each) { return std::isnan(each); });
}

}  // namespace

bool prune_size_tensors(Rewriter& rewriter, Op& op) {
  if (!has_attribute_operands(op)) return false;
  Result<Attributes> resolved = resolved_attributes(op, *op.def);
  if (!resolved) return false;
  if (op.type == ops::reshape2) {
    const std::optional<Ints> shape = reshape_attribute(op.input()->shape(), op.result()->shape());
    if (shape) resolved->set(attr::shape, *shape);
  }
  OpSpec pruned = op;
  for (const auto& [slot, name] : op.def->attribute_operands) {
    if (!op.input(slot) || !is_fixed(*resolved->find(name))) continue;
    pruned.set_input(slot, nullptr);
    pruned.attrs.set(name, *resolved->find(name));
  }
  if (pruned.inputs.size() == op.inputs.size()) return false;
  // The values may have been folded since the op was inferred, so nothing has checked them yet.
  const Result<Op*> added = rewriter.try_add(std::move(pruned));
  return added && rewriter.replace(op, (*added)->results);
}

}  // namespace pdopt
