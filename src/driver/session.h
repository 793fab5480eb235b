// A model that stays loaded between calls, for the evaluator to run again and again. An instance of the core holds at
// most one, and is thrown away with it.
#pragma once

#include "driver/request.h"

namespace pdopt {

// Fills in `before`.
Response open_session(const Request& request);
// Each input is a file of its name, and has its shape among the options. Answers as send_outputs() does.
Response predict(const Request& request);

// While there is one, the pool of names must not be emptied.
bool has_session();

// Gives the outputs' types in `before`, and their bytes in `files`.
void send_outputs(const Graph& graph, std::span<const Tensor> outputs, Response& response);

}  // namespace pdopt
