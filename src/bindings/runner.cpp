// The entry of the engine's own modules, which only run.
#include <emscripten/bind.h>

#include "bindings/call.h"

EMSCRIPTEN_BINDINGS(runner) {
  emscripten::function(
      "call",
      +[](const std::string& options, const emscripten::val& host) { return call(pdopt::serve_onnx, options, host); });
}
