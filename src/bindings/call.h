// The one function that JavaScript calls, for each kind of module.
#pragma once

#include <emscripten/val.h>

#include "driver/commands.h"

namespace pdopt {

// Bytes cross as views of our memory, which hold until that grows.
emscripten::val view_of(const Bytes& bytes);

// `host` is the Host of js/core/core.ts.
std::string call(Reply (*serve)(std::string_view, Request), const std::string& options_json,
                 const emscripten::val& host);

}  // namespace pdopt
