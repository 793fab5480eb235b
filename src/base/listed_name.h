// For names that the compiler checks against a list, so that a misspelled one does not compile.
#pragma once

#include <span>
#include <string_view>

namespace pdopt {

// It has no definition: the compiler's message names it.
void this_name_is_not_in_its_list();

consteval const char* listed_name(std::string_view name, std::span<const std::string_view> list) {
  for (const std::string_view each : list) {
    if (each == name) return each.data();
  }
  this_name_is_not_in_its_list();
  return nullptr;
}

}  // namespace pdopt
