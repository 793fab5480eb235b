#include "paddlejs/runtime/channel_packing.h"

#include <algorithm>

#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {
namespace {

bool packs_channels(const RuntimeOp& op, const Document& document) {
  if (!has_quirk(op, Quirk::kPacksChannels)) return false;
  const Name input = tensors_in(op.inputs, "Input").front();
  const Shape& filter = document.find_var(tensors_in(op.inputs, "Filter").front())->shape;
  return input != kInputName && filter[0] % 4 == 0 && filter[1] % 4 == 0 &&
         std::ranges::all_of(op.attrs.get_or("strides", Ints{}), [](int64_t stride) { return stride <= 1; });
}

RuntimeOp relay(Name from, Name to) { return {{"scale", {{"X", {from}}}, {{"Out", {to}}}}}; }

}  // namespace

std::optional<std::vector<RuntimeOp>> ops_with_packed_channels(const Document& document) {
  if (std::ranges::count_if(document.ops, [&](const RuntimeOp& op) { return packs_channels(op, document); }) < 2)
    return std::nullopt;
  const auto packed = [](Name name) { return Name(cat(name, "_packed")); };
  std::vector<RuntimeOp> ops;
  for (const RuntimeOp& op : document.ops) {
    if (!packs_channels(op, document)) {
      ops.push_back({{op.type, op.inputs, op.outputs}});
      continue;
    }
    const Name input = tensors_in(op.inputs, "Input").front();
    const Name result = rendered_results(op).front();
    ops.push_back(relay(input, packed(input)));
    ops.push_back(relay(packed(result), result));
    ops.push_back(relay(packed(input), packed(result)));
  }
  return ops;
}

}  // namespace pdopt::paddlejs
