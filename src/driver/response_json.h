#pragma once

#include "driver/request.h"

namespace pdopt {

// All but its files and its session, in the shapes that js/types.ts declares.
std::string response_json(const Response& response);

}  // namespace pdopt
