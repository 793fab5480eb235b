#include "paddle/side_results.h"

#include <algorithm>

#include "importer/spelling.h"

namespace pdopt::paddle {

Names outputs_without_nms_counts(const Program& program, Diagnostics& diagnostics) {
  NameSet counts;
  const auto add = [&](std::span<const Name> names) { counts.insert(names.begin(), names.end()); };
  for (const OpDesc& op : program.ops) {
    const std::span<const Name> x = tensors_in(op.inputs, "X");
    // An export copies each output through an op that changes nothing.
    if (is_one_of(op.type, "scale assign") && !x.empty() && counts.contains(x[0])) add(tensors_in(op.outputs, "Out"));
    if (!op.type.starts_with("multiclass_nms")) continue;
    add(tensors_in(op.outputs, "Index"));
    add(tensors_in(op.outputs, "NmsRoisNum"));
  }
  Names outputs = program.outputs;
  std::erase_if(outputs, [&](Name name) {
    if (!counts.contains(name)) return false;
    diagnostics.push_back(about_tensor(
        name, warning("output-dropped",
                      cat("the output ", quoted(name), " is left out: it only counts or numbers the detections"),
                      "Use the rows of the detections themselves.")));
    return true;
  });
  return outputs;
}

Diagnostic explain_side_result(const Program& program, Diagnostic problem) {
  if (problem.id != "undefined-tensor") return problem;
  for (const OpDesc& op : program.ops) {
    for (const Slot& slot : op.outputs) {
      if (std::ranges::count(slot.tensors, problem.tensor) == 0) continue;
      return in_op(op.type, problem.tensor,
                   error("unsupported-op", cat("its result ", slot.name, " is needed, which is not supported"))
                       .with(remedy::cut_before(result_names(op))));
    }
  }
  return problem;
}

}  // namespace pdopt::paddle
