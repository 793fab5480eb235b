// The input shape that a Paddle.js file was made for. Many files do not say.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Files from 2020 and before record shapes without the batch, although their `axis` attributes count it.
bool omits_batch(const Document& document, Name input);

std::optional<Shape> declared_input_shape(const Document& document, Name input);

// Worked back from the first op's result. A stride of 2 hides whether the size was 640 or 639, so this is a guess.
std::optional<Shape> likely_input_shape(const Document& document, Name input);

}  // namespace pdopt::paddlejs
