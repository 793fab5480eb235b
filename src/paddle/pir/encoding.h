// How PIR JSON spells names, types and attributes.
#pragma once

#include "base/json.h"
#include "paddle/program.h"

namespace pdopt::paddle {

// Every op, type and attribute has a tag such as "1.conv2d": the number of a dialect, and a name within it.
struct Tag {
  std::string_view dialect;
  std::string_view name;
};

Tag tag_of(const Json* node);

StoredType decode_type(const Json* type);

// From a list of {"N": name, "AT": value}. Element types come as Paddle's codes, as in a .pdmodel.
Attributes decode_attributes(const Json* list);

}  // namespace pdopt::paddle
