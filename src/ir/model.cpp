#include "ir/model.h"

#include <algorithm>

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

Status check_input_names(const Names& names, const ReadOptions& options) {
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
