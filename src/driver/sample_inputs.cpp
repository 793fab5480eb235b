#include "driver/sample_inputs.h"

#include <algorithm>

#include "ir/limits.h"
#include "ops/effort.h"
#include "ops/seeded_input.h"

namespace pdopt {
namespace {

Result<Tensor> fitted(const Tensor& sample, const Value& input) {
  const Shape given = with_leading_ones(without_leading_ones(sample.shape()), input.rank());
  const bool is_flat = rank(sample.shape()) == 1 && sample.size() == element_count(input.shape());
  if (is_flat || std::ranges::equal(given, input.shape(), may_equal)) {
    return sample.reshaped(is_flat ? input.shape() : given).cast(input.dtype());
  }
  return about_tensor(input.name,
                      error("wrong-sample",
                            cat("the sample is ", sample.shape(), ", but the input ", quoted(input.name), " is ",
                                shape_text(input.shape())),
                            "Give a sample of that shape.")
                          .with(remedy::input_shape("give the model the shape of the sample", sample.shape())));
}

}  // namespace

Result<std::vector<Tensor>> sample_inputs(const Graph& graph, const std::optional<Tensor>& sample) {
  constexpr int64_t kOpenSide = 96;
  if (const double steps = evaluation_steps(graph); steps > limits::kEvaluationSteps) {
    return limit_exceeded(cat("evaluating it takes ", steps, " steps; the limit is ", limits::kEvaluationSteps),
                          limits::kEvaluationSteps)
        .with(remedy::smaller_input());
  }
  std::vector<Tensor> tensors;
  for (const Value* input : graph.inputs()) {
    if (sample && tensors.empty()) {
      tensors.push_back(TRY(fitted(*sample, *input)));
      continue;
    }
    TensorType type = input->type;
    for (size_t axis = 0; axis < type.shape.size(); ++axis) {
      if (!is_known(type.shape[axis])) type.shape[axis] = axis == 0 ? 1 : kOpenSide;
    }
    if (byte_size(type) > limits::kEvaluationBytes) {
      return error("limit-exceeded", cat("the input ", quoted(input->name), " is too large to evaluate"));
    }
    tensors.push_back(seeded_input(type, tensors.size() + 1));
  }
  return tensors;
}

}  // namespace pdopt
