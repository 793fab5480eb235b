#pragma once

#include "ir/model.h"

namespace pdopt::from_onnx {

// Some text recognizers list their characters in the metadata, one to a line. They become the recipe's labels, if it
// has none and they fit the model's one output, which also has a blank and may have a space. Other kinds of model use
// the same entry for other things.
Status take_characters(std::string_view lines, Model& model);

}  // namespace pdopt::from_onnx
