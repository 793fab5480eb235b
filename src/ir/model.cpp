#include "ir/model.h"

#include <algorithm>

#include "base/limits.h"

namespace pdopt {

Result<Shape> choose_input_shape(Name name, const Shape& declared, const ReadOptions& options, bool has_others) {
  auto given = options.input_shapes.find(name.str());
  if (given == options.input_shapes.end()) given = options.input_shapes.find("");
  Shape shape = declared;
  const Name label = has_others ? name : Name();
  if (given != options.input_shapes.end()) {
    if (given->second.size() != declared.size()) {
      return about_tensor(name, error("wrong-input-shape", cat("the shape ", given->second, " does not fit the input ",
                                                               quoted(name), ", which is ", shape_text(declared)))
                                    .with(remedy::input_shape("give a shape that fits", declared, label)));
    }
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (is_known(given->second[axis])) shape[axis] = given->second[axis];
    }
  }
  if (const Status fits = check_shape_limits(shape); !fits) return in_op("feed", name, fits.problem());
  if (options.keep_dynamic) return shape;
  if (!shape.empty() && !is_known(shape[0])) shape[0] = 1;
  if (is_static(shape)) return shape;
  return about_tensor(name, error("input-shape-needed",
                                  cat("the input ", quoted(name), " has no fixed size: it is ", shape_text(shape)))
                                .with(remedy::input_shape("give the size that you will use", shape, label)));
}

Result<Tensor> constant_input(Name name, TensorType declared, const Floats& values, const ReadOptions& options) {
  Shape& shape = declared.shape;
  if (const auto given = options.input_shapes.find(name.str()); given != options.input_shapes.end()) {
    shape = TRY(choose_input_shape(name, shape, {.input_shapes = {*given}, .keep_dynamic = true}));
  }
  const auto refusal = [&](std::string_view why) {
    return about_tensor(
        name, error("wrong-input-value",
                    cat("the input ", quoted(name), " is ", dtype_name(declared.dtype), shape_text(shape), ", ", why)));
  };
  Shape filled = shape;
  std::ranges::replace(filled, kUnknown, 1);
  if (const auto open = std::ranges::find(shape.rbegin(), shape.rend(), kUnknown);
      open != shape.rend() && element_count(filled) > 0) {
    filled[shape.rend() - open - 1] = std::ssize(values) / element_count(filled);
  }
  const int64_t count = element_count(filled);
  if (count != std::ssize(values) &&
      (values.size() != 1 || !is_static(shape) || byte_size(declared) > limits::kFoldedConstantBytes)) {
    return refusal(cat("which ", values.size(), " values do not fill"));
  }
  Tensor tensor({declared.dtype, filled});
  for (int64_t i = 0; i < count; ++i) {
    const double value = values[i % values.size()];
    tensor.set(i, value);
    if (!is_float(declared.dtype) && tensor.at(i) != value) return refusal(cat("which cannot hold ", value));
  }
  return tensor;
}

void accept_paddlejs_input_name(const Names& inputs, ReadOptions& options) {
  if (inputs.size() != 1 || !options.input_shapes.contains("image")) return;
  const Shape shape = options.input_shapes.extract("image").mapped();
  options.input_shapes.emplace(inputs[0].str(), shape);
}

// Which ops a model has does not depend on its size, so most of what `check` finds holds for any size that fits.
Result<Model> read_at_given_or_guessed_size(
    const ReadOptions& options, Diagnostics& diagnostics,
    const std::function<Result<Model>(std::optional<int64_t> open_size)>& read) {
  Result<Model> as_given = read(std::nullopt);
  if (as_given || as_given.problem().id != "input-shape-needed" || !options.guess_input_shape) return as_given;
  for (const int64_t size : {224, 32, 48, 64, 128, 256, 320, 512, 640}) {
    Result<Model> model = read(size);
    if (!model) continue;
    Diagnostic& note = diagnostics.emplace_back(as_given.problem());
    note.id = "input-shape-guessed";
    note.severity = Severity::kWarning;
    note.message += cat("; it was examined with ", size, " for each open size");
    return model;
  }
  return as_given;
}

Status check_input_names(const Names& names, const ReadOptions& options) {
  if (!options.input_values.empty()) {
    return error(
        "wrong-input-value",
        cat("there is no input ", quoted(options.input_values.begin()->first), " that could be made a constant"),
        cat("The inputs are: ", names, "."));
  }
  for (const auto& [name, shape] : options.input_shapes) {
    if (name.empty() ? names.size() == 1 : std::ranges::count(names, name) > 0) continue;
    return error(
               "wrong-input-shape",
               name.empty() ? "the shape does not say which input it is for" : cat("there is no input ", quoted(name)),
               cat("The inputs are: ", names, "."))
        .with({"inputShape", "give a shape by the name of its input", Datum().add(names.front(), {})})
        .noting("inputs", names);
  }
  return kOk;
}

}  // namespace pdopt
