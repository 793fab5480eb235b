// The library's four operations.
#pragma once

#include "driver/reply.h"

namespace pdopt {

Response optimize(const Request& request);
// Fills in `before`, and `graph` on request.
Response inspect(const Request& request);
// Fills in `before` if the model could be read. Its errors are then the runtime's faults.
Response check(const Request& request);
// Gives the outputs' types in `before` and their bytes in `files`: float32 for that type, float64 for all others.
Response run_evaluator(const Request& request);

// What the bindings call. The second only opens a session, and only for an ONNX file.
Reply serve(std::string_view options_json, Request request);
Reply serve_onnx(std::string_view options_json, Request request);

}  // namespace pdopt
