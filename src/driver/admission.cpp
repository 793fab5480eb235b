#include "driver/admission.h"

#include <algorithm>

#include "driver/load.h"
#include "verify/sample_inputs.h"

namespace pdopt {
namespace {

// Passes can drop some weights, but not so many that a model with more values than this would fit, even in int8.
constexpr int64_t kHopelessValues = 40'000'000;

Result<Loaded> load_quietly(const Request& request, ReadOptions options) {
  Diagnostics ignored;  // The command itself reports these.
  options.weights_optional = true;
  return load(request.files, request.entry, options, ignored);
}

int64_t unread_values(const Graph& graph) {
  std::vector<bool> is_counted(graph.value_id_limit());
  int64_t count = 0;
  for (const Op* op : graph.sorted_ops()) {
    for (const Operand& operand : op->inputs) {
      const Value& value = *operand.value;
      if (!value.unread_weight || is_counted[value.id]) continue;
      is_counted[value.id] = true;
      count += element_count(value.shape());
    }
  }
  return count;
}

}  // namespace

Status admit_samples(std::string_view command, const Request& request, const std::vector<Shape>& shapes) {
  const bool evaluates = command != "optimize" || request.verify || request.precision != Width::kFloat;
  if (shapes.empty() || !evaluates) return kOk;
  ReadOptions options = request.read;
  options.guess_input_shape = command == "check";
  const Loaded loaded = TRY(load_quietly(request, options));
  const Value* input = main_input(loaded.model.graph);
  if (!input) return kOk;
  Shape largest;
  for (const Shape& shape : shapes) {
    Shape fitted = TRY(fitted_shape(shape, *input));
    if (element_count(fitted) >= element_count(largest)) largest = std::move(fitted);
  }
  if (is_static(input->shape())) return check_effort(loaded.model.graph);

  // An open size counts as 1, so the model is read again at the sample's.
  options.input_shapes.erase("");
  options.input_shapes[input->name.str()] = largest;
  const Result<Loaded> at_that_size = load_quietly(request, options);
  return at_that_size ? check_effort(at_that_size->model.graph) : kOk;
}

Status admit_answer(const Request& request, const Graph& graph) {
  const int64_t limit = request.most_answer_values.value_or(INT64_MAX);
  int64_t values = 0;
  for (const Op* fetch : graph.outputs()) values += std::max<int64_t>(element_count(fetch->input()->shape()), 0);
  if (values <= limit) return kOk;
  return limit_exceeded(cat("the answer has ", values, " values; the limit for JSON is ", limit), limit)
      .with({"output", "write it to a file", "answer.npy"});
}

Status admit_source_to_packages(const Request& request) {
  int64_t bytes = 0;
  for (const auto& [name, size] : request.files.sizes) bytes += size;
  if (!request.package_bytes || bytes <= kHopelessValues) return kOk;
  ReadOptions options = request.read;
  options.graph_only = true;
  const Result<Loaded> loaded = load_quietly(request, options);
  const int64_t values = loaded ? unread_values(loaded->model.graph) : 0;
  return values > kHopelessValues ? admit_weights_to_packages(request, values * int64_t{sizeof(float)}) : kOk;
}

Status admit_weights_to_packages(const Request& request, int64_t float_bytes) {
  if (!request.package_bytes) return kOk;
  const int64_t limit = *request.package_bytes;
  // Base64 takes a letter for 6 bits.
  const auto bytes_in = [&](Width width) { return float_bytes / 4 * static_cast<int64_t>(width) / 6; };
  if (bytes_in(request.precision) <= limit) return kOk;
  Diagnostic problem =
      error("miniprogram-too-large", cat("the weights alone take ", bytes_in(request.precision),
                                         " bytes, and all of a mini-program's packages may hold ", limit));
  if (bytes_in(Width::kInt8) <= limit) problem = problem.with({"precision", "make the weights smaller", "int8"});
  return problem.with({"target", "load the model from a server", "web"}).noting("limit", limit);
}

}  // namespace pdopt
