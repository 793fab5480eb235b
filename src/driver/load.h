// Finds the model among the user's files, by content, and hands it to its reader.
#pragma once

#include "driver/request.h"
#include "onnx/read/reader.h"
#include "paddlejs/read/reader.h"

namespace pdopt {

struct Loaded {
  Model model;
  std::optional<paddlejs::Source> paddlejs;  // For a Paddle.js model.
  std::shared_ptr<const onnx::Source> onnx;  // For an ONNX model.
};

Result<Loaded> load(const InputFiles& files, const std::string& entry, const ReadOptions& options,
                    Diagnostics& diagnostics);

// What may be wrong with the weights of this kind of model.
std::string_view advice_on_weights(const Loaded& loaded);

}  // namespace pdopt
