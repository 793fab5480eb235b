#include "ir/model.h"

#include <algorithm>

namespace pdopt {
namespace {

// As "1,3,H,W": a letter for each size that the user has to fill in.
std::string flag_template(const Shape& shape) {
  std::string text;
  for (int64_t axis = 0; axis < rank(shape); ++axis) {
    const std::string letter = rank(shape) == 4 ? std::string(1, "NCHW"[axis]) : "SIZE";
    text += cat(axis > 0 ? "," : "", is_known(shape[axis]) ? cat(shape[axis]) : letter);
  }
  return text;
}

}  // namespace

Result<Shape> choose_input_shape(Name name, const Shape& declared, const ReadOptions& options) {
  auto given = options.input_shapes.find(name.str());
  if (given == options.input_shapes.end()) given = options.input_shapes.find("");
  Shape shape = declared;
  if (given != options.input_shapes.end()) {
    if (given->second.size() != declared.size()) {
      return about_tensor(name,
                          error("wrong-input-shape", cat("--input-shape ", given->second, " does not fit the input ",
                                                         quoted(name), ", which is ", shape_text(declared))));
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
                                  cat("the input ", quoted(name), " has no fixed size: it is ", shape_text(shape)),
                                  cat("Give the size that you will use: --input-shape ", flag_template(shape))));
}

Status check_input_names(const Names& names, const ReadOptions& options) {
  for (const auto& [name, shape] : options.input_shapes) {
    if (name.empty() ? names.size() == 1 : std::ranges::count(names, name) > 0) continue;
    return error(
        "wrong-input-shape",
        name.empty() ? "--input-shape does not say which input it is for" : cat("there is no input ", quoted(name)),
        cat("Write --input-shape NAME:SIZES. The inputs are: ", names, "."));
  }
  return kOk;
}

}  // namespace pdopt
