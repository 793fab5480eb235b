#include "ir/op_type.h"

#include "base/strings.h"

namespace pdopt {

Word name_of(OpType type) {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const std::string_view word : words_of(kOpTypeNames)) all.emplace_back(word.substr(0, word.find(',')));
    return all;
  }();
  return names[static_cast<size_t>(type)].c_str();
}

}  // namespace pdopt
