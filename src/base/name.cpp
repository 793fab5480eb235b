#include "base/name.h"

#include <deque>

#include "base/hash_tables.h"

namespace pdopt {
namespace {

struct NamePool {
  std::deque<std::string> texts{""};  // A deque never moves them.
  HashMap<std::string_view, uint32_t> ids{{"", 0}};
};

NamePool& name_pool() {
  static NamePool pool;
  return pool;
}

}  // namespace

Name::Name(std::string_view text) {
  NamePool& pool = name_pool();
  if (const auto found = pool.ids.find(text); found != pool.ids.end()) {
    id_ = found->second;
    return;
  }
  id_ = pool.texts.size();
  pool.ids.try_emplace(pool.texts.emplace_back(text), id_);
}

Name::Name(const std::string& text) : Name(std::string_view(text)) {}
Name::Name(const char* text) : Name(std::string_view(text)) {}

const std::string& Name::str() const { return name_pool().texts[id_]; }
Name::operator std::string_view() const { return str(); }

void forget_names() { name_pool() = {}; }

}  // namespace pdopt
