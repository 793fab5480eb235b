#include "base/name.h"

#include <deque>
#include <utility>

#include "base/diagnostic.h"
#include "base/hash_tables.h"

namespace pdopt {
namespace {

// Null between calls into the core.
constinit NamePool* pool_in_use = nullptr;

NamePool& current_pool() {
  if (!pool_in_use) internal_error("a name was used without a pool");
  return *pool_in_use;
}

}  // namespace

struct NamePool::Entries {
  std::deque<std::string> texts{""};  // A deque never moves them.
  HashMap<std::string_view, uint32_t> ids{{"", 0}};
};

NamePool::NamePool() : entries_(std::make_unique<Entries>()) {}
NamePool::~NamePool() = default;

NamePool::Use::Use(NamePool& pool) : outer_(std::exchange(pool_in_use, &pool)) {}
NamePool::Use::~Use() { pool_in_use = outer_; }

Name::Name(std::string_view text) {
  auto& [texts, ids] = *current_pool().entries_;
  if (const auto found = ids.find(text); found != ids.end()) {
    id_ = found->second;
    return;
  }
  id_ = texts.size();
  ids.try_emplace(texts.emplace_back(text), id_);
}

Name::Name(const std::string& text) : Name(std::string_view(text)) {}
Name::Name(const char* text) : Name(std::string_view(text)) {}

const std::string& Name::str() const { return current_pool().entries_->texts[id_]; }
Name::operator std::string_view() const { return str(); }

}  // namespace pdopt
