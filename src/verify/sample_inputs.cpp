#include "verify/sample_inputs.h"

#include <algorithm>

#include "base/limits.h"
#include "ops/effort.h"

namespace pdopt {
namespace {

// These are the names that PaddleDetection and PaddleX export.
bool describes_picture(const Value* input) {
  return input->rank() <= 2 && is_one_of(input->name, "scale_factor im_shape im_size im_info image_shape");
}

// Each row is [height, width], with the scale after them in `im_info`.
Tensor description_of(const Shape& picture, const Value& input) {
  const Shape image = with_leading_ones(picture, 4);
  Shape shape = input.shape();
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (!is_known(shape[axis])) shape[axis] = axis + 1 == shape.size() ? 2 : image[0];
  }
  Tensor rows = Tensor::filled({input.dtype(), shape}, 1);
  if (input.name.str() == "scale_factor" || shape.empty()) return rows;
  for (int64_t i = 0; i < rows.size(); ++i) {
    if (const int64_t column = i % shape.back(); column < 2) rows.set_int(i, image[image.size() - 2 + column]);
  }
  return rows;
}

Result<Tensor> fitted(const Tensor& sample, const Value& input) {
  return sample.reshaped(TRY(fitted_shape(sample.shape(), input))).cast(input.dtype());
}

Result<TensorType> with_fixed_sizes(const Value& input) {
  constexpr int64_t kOpenSide = 96;
  TensorType type = input.type;
  for (size_t axis = 0; axis < type.shape.size(); ++axis) {
    if (!is_known(type.shape[axis])) type.shape[axis] = axis == 0 ? 1 : kOpenSide;
  }
  if (byte_size(type) <= limits::kEvaluationBytes) return type;
  return limit_exceeded(cat("the input ", quoted(input.name), " is too large to evaluate"), limits::kEvaluationBytes);
}

// `picture` is for the main input, and `others` is what the rest are filled with.
Result<std::vector<Tensor>> with_other_inputs(const Graph& graph, const Tensor& picture, Picture others) {
  std::vector<Tensor> tensors;
  for (const Value* input : graph.inputs()) {
    const TensorType type = input == main_input(graph) ? picture.type() : TRY(with_fixed_sizes(*input));
    tensors.push_back(input == main_input(graph) ? picture
                      : describes_picture(input) ? description_of(picture.shape(), *input)
                                                 : painted(others, type, tensors.size() + 1));
  }
  return tensors;
}

}  // namespace

const Value* main_input(const Graph& graph) {
  const Values& inputs = graph.inputs();
  const auto found = std::ranges::find_if_not(inputs, describes_picture);
  return found != inputs.end() ? *found : inputs.empty() ? nullptr : inputs.front();
}

Result<Shape> fitted_shape(const Shape& sample, const Value& input) {
  if (rank(sample) == 1 && sample[0] == element_count(input.shape())) return input.shape();
  const Shape given = with_leading_ones(without_leading_ones(sample), input.rank());
  if (std::ranges::equal(given, input.shape(), may_equal)) return given;
  return about_tensor(input.name, error("wrong-sample",
                                        cat("the sample is ", sample, ", but the input ", quoted(input.name), " is ",
                                            shape_text(input.shape())),
                                        "Give a sample of that shape.")
                                      .with(remedy::input_shape("give the model the shape of the sample", sample)));
}

Status check_effort(const Graph& graph) {
  TRY(check_evaluation_bytes(evaluation_bytes(graph)));
  const double steps = evaluation_steps(graph);
  if (steps <= limits::kEvaluationSteps) return kOk;
  return limit_exceeded(cat("evaluating it takes ", steps, " steps; the limit is ", limits::kEvaluationSteps),
                        limits::kEvaluationSteps)
      .with(remedy::smaller_input());
}

Result<std::vector<TestInput>> test_inputs(const Graph& graph, std::span<const Tensor> samples,
                                           std::initializer_list<Picture> pictures) {
  std::vector<TestInput> inputs;
  if (samples.empty() || !main_input(graph)) {
    for (const Picture picture : pictures) inputs.push_back(TRY(generated_input(graph, {}, picture)));
    return inputs;
  }
  TRY(check_effort(graph));
  for (const Tensor& sample : samples) {
    inputs.push_back({samples.size() == 1 ? "sample" : cat("sample ", inputs.size() + 1),
                      TRY(with_other_inputs(graph, TRY(fitted(sample, *main_input(graph))), Picture::kWaves))});
  }
  return inputs;
}

Result<TestInput> generated_input(const Graph& graph, std::span<const Tensor> samples, Picture picture, uint32_t seed) {
  TRY(check_effort(graph));
  TestInput generated{std::string(picture_name(picture))};
  const Value* input = main_input(graph);
  if (!input) return generated;
  const TensorType type = samples.empty() ? TRY(with_fixed_sizes(*input)) : TRY(fitted(samples[0], *input)).type();
  generated.tensors = TRY(with_other_inputs(graph, painted(picture, type, seed), picture));
  return generated;
}

}  // namespace pdopt
