#include "ops/effort.h"
#include "ops/inference.h"

#include <algorithm>

namespace pdopt {
namespace {

// What it costs to visit a value outside a matrix product.
constexpr double kStepsPerValue = 32;

double count_from(const Value* value, int64_t first_axis = 0) {
  double count = 1;
  for (int64_t axis = first_axis; axis < value->rank(); ++axis) {
    count *= static_cast<double>(is_known(value->shape()[axis]) ? value->shape()[axis] : 1);
  }
  return count;
}

double last_size(const Value* value, int64_t skipped = 0) {
  const int64_t axis = std::max<int64_t>(value->rank() - 1 - skipped, 0);
  return count_from(value, axis) / std::max(count_from(value, axis + 1), 1.0);
}

// For the ops that read a value more than once.
double inner_steps(const Op& op) {
  const double results = count_from(op.result());
  if (op.type == "conv2d") {
    // Unrolling the patches costs as much as many filters.
    const double filters = count_from(op.input("Filter")) / count_from(op.input("Filter"), 1);
    return results * count_from(op.input("Filter"), 1) * (1 + kStepsPerValue / filters);
  }
  if (op.type == "conv2d_transpose") return count_from(op.input()) * count_from(op.input("Filter"), 1);
  if (is_one_of(op.type, "matmul_v2 fc"))
    return results * last_size(op.input(), op.attrs.get_or("trans_x", false) ? 1 : 0);
  if (op.type == "pool2d" && !op.attrs.flag("adaptive")) {
    const auto window = static_cast<double>(element_count(op.attrs.ints("ksize")));
    return results * std::min(window, count_from(op.input(), 2)) * kStepsPerValue;
  }
  if (op.type == "multiclass_nms") {
    const double boxes = last_size(op.input("Scores"));
    const auto kept = static_cast<double>(op.attrs.integer("nms_top_k"));
    const double compared = kept < 0 ? boxes : std::min(kept, boxes);
    return count_from(op.input("Scores")) / std::max(boxes, 1.0) * compared * compared * kStepsPerValue;
  }
  double weights = 0;
  for (const Value* weight : op.input_list("WeightList")) weights += count_from(weight);
  return weights * results / std::max(last_size(op.result()), 1.0);
}

}  // namespace

double evaluation_steps(const Op& op) {
  if (!op.def) return 0;
  double values = 0;
  for (const Operand& operand : op.inputs) values += reads_only_shape(op, operand.slot) ? 0 : count_from(operand.value);
  for (const Value* result : op.results) values += count_from(result);
  return values * kStepsPerValue + inner_steps(op);
}

double evaluation_steps(const Graph& graph) {
  double steps = 0;
  for (const Value* input : graph.inputs()) steps += count_from(input) * kStepsPerValue;
  for (const Op* op : graph.sorted_ops()) steps += evaluation_steps(*op);
  return steps;
}

}  // namespace pdopt
