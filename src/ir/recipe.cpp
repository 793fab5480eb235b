#include "ir/recipe.h"

#include "ir/attribute_json.h"

namespace pdopt {
namespace {

constexpr Word kRecipeKey = "recipe";

}  // namespace

std::optional<RawJson> recipe_of(const Model& model) {
  const Attribute* kept = model.kept_keys.find(kRecipeKey);
  const RawJson* json = kept ? kept->get_if<RawJson>() : nullptr;
  if (!json || !json->text.starts_with('{')) return std::nullopt;
  return *json;
}

void set_recipe(Model& model, const std::string& text) {
  const Result<rapidjson::Document> json = parse_json(text);
  if (json && json->IsObject()) model.kept_keys.set(kRecipeKey, RawJson{text});
}

Status change_recipe(Model& model, const Attributes& changes) {
  if (changes.empty()) return kOk;
  const rapidjson::Document stored = TRY(parse_json(recipe_of(model).value_or(RawJson{"{}"}).text));
  Attributes recipe = TRY(to_attributes(&stored));
  for (const auto& [key, value] : changes) recipe.set(key, value);
  recipe.erase_if([](Word, const Attribute& value) { return value == Attribute(RawJson{"null"}); });
  model.kept_keys.set(kRecipeKey, JsonWriter().value(recipe).raw());
  return kOk;
}

}  // namespace pdopt
