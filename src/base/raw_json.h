#pragma once

#include <string>

namespace pdopt {

// JSON text that we keep without understanding it.
struct RawJson {
  std::string text;

  bool operator==(const RawJson&) const = default;
};

}  // namespace pdopt
