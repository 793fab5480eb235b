#include "ir/op_type.h"

#include <algorithm>
#include <array>

namespace pdopt {
namespace {

constexpr std::string_view kListOfTypes = kOpTypeNames;

// The list, with a zero in place of each comma, so that each name ends there.
constexpr auto kEndedNames = [] {
  std::array<char, kListOfTypes.size() + 1> letters{};
  std::ranges::replace_copy(kListOfTypes, letters.begin(), ',', '\0');
  return letters;
}();

constexpr auto kNamesByType = []() consteval {
  std::array<Word, std::ranges::count(kListOfTypes, ' ') + 1> names;
  size_t start = 0;
  for (Word& name : names) {
    name = Word(&kEndedNames[start]);
    start = kListOfTypes.find(' ', start) + 1;
  }
  return names;
}();

}  // namespace

Word name_of(OpType type) { return kNamesByType[static_cast<size_t>(type)]; }

}  // namespace pdopt
