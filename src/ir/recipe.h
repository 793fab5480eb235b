// A model's recipe says how a picture becomes its input. JavaScript makes and reads it; the core only carries it, as a
// JSON object among the model's kept keys.
#pragma once

#include "ir/model.h"

namespace pdopt {

std::optional<RawJson> recipe_of(const Model& model);

// Text that is not a JSON object is no recipe, and is left out.
void set_recipe(Model& model, const std::string& text);

// Each of `changes` takes the place of that key of the recipe, and a null takes the key out.
Status change_recipe(Model& model, const Attributes& changes);

}  // namespace pdopt
