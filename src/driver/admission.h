// Refusals that follow from sizes alone. They come before the bytes are read or the work is done.
#pragma once

#include "driver/request.h"

namespace pdopt {

// Whether samples of these shapes fit the model, and whether it can be evaluated at their size.
Status admit_samples(std::string_view command, const Request& request, const std::vector<Shape>& shapes);

// Whether the caller can take the graph's answer. An output with an open size counts as empty.
Status admit_answer(const Request& request, const Graph& graph);

// Whether the model might fit a mini-program's packages: before its weights are read, and before they are packed.
// JavaScript lays the files out, and has the last word.
Status admit_source_to_packages(const Request& request);
Status admit_weights_to_packages(const Request& request, int64_t float_bytes);

}  // namespace pdopt
