#include "driver/compare.h"

#include "verify/choices.h"

namespace pdopt {
namespace {

Result<std::vector<Tensor>> answer_named(std::string_view key, const Json& options, const InputFiles& files) {
  std::vector<Tensor> outputs;
  for (const Json& output : elements(member(&options, key))) {
    const TensorType type{DType::kFloat64, as_ints(member(&output, "shape")).value_or(Shape{kUnknown})};
    TRY(check_shape_limits(type.shape));
    const std::string name = cat(key, "/", outputs.size());
    if (!is_static(type.shape) || !files.has(name) || files.sizes.at(name) != byte_size(type))
      return error("wrong-option", cat("the values of ", name, " do not fill its shape"));
    outputs.emplace_back(type, TRY(files.read_part(name, 0, byte_size(type))));
  }
  return outputs;
}

}  // namespace

Result<std::string> compare_answers(const Json& options, const InputFiles& files) {
  const auto [absolute, relative] =
      difference_in_answers(TRY(answer_named("expected", options, files)), TRY(answer_named("actual", options, files)));
  JsonWriter json;
  json.begin_object().key("diagnostics").begin_array().end_array();
  json.key("difference").begin_object().field("absolute", absolute).field("relative", relative).end_object();
  return std::string(json.end_object().text());
}

}  // namespace pdopt
