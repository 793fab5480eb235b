// slice(x, 0:3), slice(x, 3:8)  ->  split(x, [3, 5])
//
// One node takes the place of several, and a batch norm of a part can then be folded into the layer before.
#include <algorithm>

#include "onnx/passes/passes.h"
#include "ops/geometry.h"
#include "passes/matching.h"

namespace pdopt::onnx {
namespace {

struct Part {
  Op* slice;
  int64_t axis;
  int64_t start;
};

// A run of positions along one axis of a fixed size, which keeps that axis.
std::optional<Part> as_part(Op& op) {
  if (op.results.size() != 1 || !producer_of(op.result(), ops::slice)) return std::nullopt;
  const Ints &axes = op.attrs[attr::axes], &strides = op.attrs[attr::strides];
  if (axes.size() != 1 || op.result()->rank() != op.input()->rank() || (!strides.empty() && strides[0] != 1))
    return std::nullopt;
  const int64_t axis = from_front(axes[0], op.input()->rank());
  const int64_t size = op.input()->shape()[axis];
  if (!is_known(size) || op.result()->shape()[axis] <= 0) return std::nullopt;
  return Part{&op, axis, from_front(op.attrs[attr::starts][0], size)};
}

}  // namespace

bool join_slices(Rewriter& rewriter, Op& op) {
  const std::optional<Part> first = as_part(op);
  if (!first || first->start != 0 || !is_float(op.input()->dtype())) return false;
  std::vector<Part> parts;
  for (const Use& use : op.input()->uses) {
    if (const std::optional<Part> part = as_part(*use.op); part && part->axis == first->axis) parts.push_back(*part);
  }
  std::ranges::sort(parts, {}, &Part::start);
  Ints sections;
  int64_t end = 0;
  for (const Part& part : parts) {
    if (part.start != end) return false;
    end += sections.emplace_back(part.slice->result()->shape()[part.axis]);
  }
  if (parts.size() < 2 || end != op.input()->shape()[first->axis]) return false;
  const Values results =
      rewriter.add({ops::split, {{"X", op.input()}}, {{attr::axis, first->axis}, {attr::sections, sections}}})->results;
  for (size_t i = 0; i < parts.size(); ++i) rewriter.replace(*parts[i].slice, results[i]);
  return true;
}

}  // namespace pdopt::onnx
