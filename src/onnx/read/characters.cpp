#include "onnx/read/characters.h"

#include "base/json.h"
#include "ir/recipe.h"

namespace pdopt::from_onnx {

Status take_characters(std::string_view lines, Model& model) {
  if (lines.empty() || model.graph.outputs().size() != 1) return kOk;
  const Shape& shape = model.graph.outputs()[0]->input()->shape();
  const rapidjson::Document recipe = TRY(parse_json(recipe_of(model).value_or(RawJson{"{}"}).text));
  if (rank(shape) != 3 || member(&recipe, "labels")) return kOk;
  std::vector<std::string_view> labels;
  for (size_t start = 0; start < lines.size(); start += labels.back().size() + 1)
    labels.push_back(lines.substr(start, lines.find('\n', start) - start));
  if (const int64_t others = shape[2] - std::ssize(labels); others != 1 && others != 2) return kOk;
  Attributes changes{{"labels", JsonWriter().value(labels).raw()}};
  if (!member(&recipe, "version")) changes.set("version", 1);
  return change_recipe(model, changes);
}

}  // namespace pdopt::from_onnx
