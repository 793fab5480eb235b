// Attributes as JSON holds them.
#pragma once

#include <functional>

#include "base/json.h"
#include "ir/attributes.h"

namespace pdopt {

Attribute to_attribute(const Json& value);
using KeyFilter = std::function<bool(std::string_view key, const Json& value)>;
Result<Attributes> to_attributes(const Json* object, const KeyFilter& is_skipped = {});

}  // namespace pdopt
