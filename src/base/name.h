// A tensor's name. Equal names share one entry of a pool, so copying, comparing and looking up never touch the text.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pdopt {

class Name {
 public:
  Name() = default;
  Name(std::string_view text);
  Name(const std::string& text);
  Name(const char* text);

  const std::string& str() const;
  operator std::string_view() const;
  bool empty() const { return id_ == 0; }
  // Dense, and in the order in which names were first met.
  uint32_t id() const { return id_; }

  bool operator==(const Name&) const = default;

 private:
  uint32_t id_ = 0;
};

using Names = std::vector<Name>;

// The texts of Names, and of the Words that are not literals. A request has a pool, and so has a model that stays open.
class NamePool {
 public:
  NamePool();
  ~NamePool();

  // While this lasts, Names are made in the pool and read from it. They mean nothing in another pool.
  class Use {
   public:
    explicit Use(NamePool& pool);
    Use(const Use&) = delete;
    ~Use();

   private:
    NamePool* outer_;
  };

 private:
  friend class Name;
  struct Entries;

  std::unique_ptr<Entries> entries_;
};

// Every name has an entry, which is T() until it is set. Setting one may move the others.
template <typename T>
class ByName {
 public:
  T& operator[](Name name) {
    if (name.id() >= entries_.size()) entries_.resize(name.id() + 1);
    return entries_[name.id()];
  }
  bool empty() const { return entries_.empty(); }
  const T& get(Name name) const { return name.id() < entries_.size() ? entries_[name.id()] : unset_; }

 private:
  std::vector<T> entries_;
  T unset_{};
};

}  // namespace pdopt
