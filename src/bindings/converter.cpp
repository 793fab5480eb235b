// The entry of the modules that convert.
#include <emscripten/bind.h>

#include "bindings/call.h"

EMSCRIPTEN_BINDINGS(converter) {
  emscripten::function(
      "call",
      +[](const std::string& options, const emscripten::val& host) { return call(pdopt::serve, options, host); });
}
