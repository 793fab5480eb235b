#include "sizes/resizing.h"

#include <algorithm>

#include "sizes/fixed_sizes.h"

namespace pdopt {
namespace {

using InputShapes = std::map<std::string, Shape>;

// `choose` is asked for each size that the file fixes. The other sizes are the model's.
InputShapes input_shapes_by(const Model& model, int64_t (*choose)(int64_t declared, int64_t wanted)) {
  InputShapes shapes;
  for (const auto& [name, declared] : model.declared_inputs) {
    const auto input = std::ranges::find(model.graph.inputs(), name, &Value::name);
    if (input == model.graph.inputs().end() || (*input)->rank() != rank(declared.shape)) continue;
    Shape& shape = shapes[name.str()] = (*input)->shape();
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      if (!is_known(shape[axis])) shape[axis] = kUnknown;
      if (is_known(declared.shape[axis])) shape[axis] = choose(declared.shape[axis], shape[axis]);
    }
  }
  return shapes;
}

// With every op as the graph's own, even those that an ONNX output would keep whole.
ReadOptions options_for(InputShapes shapes, const ReadOptions& given) {
  ReadOptions options = given;
  for (const auto& [name, values] : given.input_values) shapes.insert(options.input_shapes.extract(name));
  options.input_shapes = std::move(shapes);
  options.whole_ops.reset();
  options.list_nodes = false;
  return options;
}

}  // namespace

Status check_resizing(const Model& model, const ReadOptions& options, const ReadAgain& read) {
  const InputShapes declared = input_shapes_by(model, [](int64_t old, int64_t) { return old; });
  const InputShapes wanted = input_shapes_by(model, [](int64_t, int64_t asked) { return asked; });
  if (declared == wanted) return kOk;
  if (model.is_resizable == false)
    return cannot_change_input_shape("this model was optimized for its input size, and holds only for that");

  // A file that is invalid at its own size fixes nothing by it.
  const Result<Model> original = read(options_for(declared, options));
  if (!original) return kOk;
  // If one side grows and another shrinks, their product may stay, and a constant of that length would seem to fit.
  const InputShapes larger = input_shapes_by(model, [](int64_t old, int64_t asked) { return std::max(old, asked); });
  std::vector<InputShapes> trials{wanted};
  if (larger != declared && larger != wanted) trials.push_back(larger);
  for (const InputShapes& shapes : trials) {
    const Result<Model> resized = read(options_for(shapes, options));
    if (!resized && resized.problem().id == "limit-exceeded") continue;
    if (!resized)
      return cannot_change_input_shape(cat("it holds constants for its own size: ", resized.problem().message));
    if (std::optional<Diagnostic> fixed = find_fixed_size(original->graph, resized->graph)) return *fixed;
  }
  return kOk;
}

}  // namespace pdopt
