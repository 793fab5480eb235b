#include "onnx/write/folding.h"

#include <algorithm>

#include "ops/builder.h"
#include "ops/inference.h"

namespace pdopt::onnx {

Wire folded(OpType op_type, const Wires& inputs, Attributes attrs) {
  constexpr int64_t kUnnoticedValues = 16384;
  if (!std::ranges::all_of(inputs, [](Wire input) { return input->data.has_value(); })) return {};
  Graph scratch;
  OpSpec spec{op_type, {}, std::move(attrs)};
  std::vector<const Tensor*> tensors;
  int64_t given_values = 0;
  std::string_view slots = find_op(op_type)->inputs.text;
  for (const Wire input : inputs) {
    spec.inputs.push_back(
        {SlotName::from_file(Word::of(slots.substr(0, slots.find_first_of(" *")))), scratch.add_weight(*input->data)});
    slots.remove_prefix(slots.find(' ') + 1);  // The last slot repeats.
    given_values += input->data->size();
  }
  const Result<Op*> op = Builder(scratch).try_add(std::move(spec));
  if (!op) return {};
  const bool rearranges = has_trait(*op, Trait::kReshapes) || (*op)->is(ops::concat, ops::gather);
  if (element_count((*op)->result()->shape()) > std::max(kUnnoticedValues, rearranges ? given_values : 0)) return {};
  for (const Operand& operand : (*op)->inputs) tensors.push_back(&*operand.value->data);
  const Result<std::vector<Tensor>> results = run_op(**op, tensors);
  return results ? inputs.front().network().constant(results->front()) : Wire();
}

}  // namespace pdopt::onnx
