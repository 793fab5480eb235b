#include "paddle/recorded_shapes.h"

#include <algorithm>

#include "importer/spelling.h"

namespace pdopt::paddle {
namespace {

// Before Paddle had rank 0, a single value had the shape [1].
bool are_single(const Shape& a, const Shape& b) {
  return rank(a) + rank(b) <= 1 && element_count(a) * element_count(b) == 1;
}

// A record holds for the sizes that the model was exported with, and is a mere guess after an op such as NMS. So it is
// only believed if the op's inputs are as they are recorded.
bool has_inputs_as_recorded(const Importer& importer, const Program& program, size_t index) {
  const auto is_as_recorded = [&](Name name) {
    const StoredType* recorded = program.type_of(name);
    const Shape& shape = importer.value_for(name, index)->shape();
    const auto allows = [](int64_t listed, int64_t dim) { return listed == kUnknown || listed == dim; };
    return recorded && recorded->is_tensor && std::ranges::equal(recorded->shape, shape, allows);
  };
  return std::ranges::all_of(importer.desc(index).inputs,
                             [&](const Slot& slot) { return std::ranges::all_of(slot.tensors, is_as_recorded); });
}

// A squeeze is recorded as if each open size were 1.
bool is_recorded_by_guess(const Program& program, const OpDesc& desc) {
  const std::span<const Name> x = tensors_in(desc.inputs, "X");
  return canonical_type(desc.type) == name_of(ops::squeeze2) && !x.empty() &&
         !is_static(program.type_of(x.front())->shape);
}

}  // namespace

Status check_recorded_shapes(const Importer& importer, const Program& program, size_t index, const Values& results) {
  const Names& names = importer.results_of(index);
  for (size_t i = 0; i < std::min(names.size(), results.size()); ++i) {
    const StoredType* recorded = program.type_of(names[i]);
    const Shape& shape = results[i]->shape();
    // Some files leave a record empty.
    if (!recorded || !recorded->is_tensor || recorded->shape.empty()) continue;
    if (std::ranges::equal(recorded->shape, shape, may_equal) || are_single(recorded->shape, shape)) continue;
    if (!has_inputs_as_recorded(importer, program, index) || is_recorded_by_guess(program, importer.desc(index)))
      continue;
    return importer.locate(
        index,
        about_tensor(names[i],
                     error("shape-mismatch",
                           cat("its inputs and attributes give ", shape_text(shape), ", but the file records ",
                               shape_text(recorded->shape)),
                           "If the file is as Paddle wrote it, this is a fault in paddlejs-opt: please report it.")));
  }
  return kOk;
}

}  // namespace pdopt::paddle
