#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/raw_json.h"
#include "ir/shape.h"

namespace pdopt {

class JsonWriter;

class Attribute {
 public:
  using Storage = std::variant<bool, int64_t, double, std::string, Ints, Floats, RawJson>;

  Attribute(bool value) : value_(value) {}
  template <std::integral T>
  Attribute(T value) : value_(static_cast<int64_t>(value)) {}
  Attribute(double value) : value_(value) {}
  Attribute(const char* value);
  Attribute(Word value);
  Attribute(Name value) : Attribute(value.str()) {}
  Attribute(std::string value) : value_(std::move(value)) {}
  Attribute(Ints value) : value_(std::move(value)) {}
  Attribute(Floats value) : value_(std::move(value)) {}
  Attribute(RawJson value) : value_(std::move(value)) {}

  template <typename T>
  const T* get_if() const {
    return std::get_if<T>(&value_);
  }
  const Storage& storage() const { return value_; }

  // The same value in the type of `example`, if that loses nothing: 1 is true, 2.0 is 2, and 3 is [3].
  std::optional<Attribute> converted_like(const Attribute& example) const;
  // A whole number so far below zero that it would pass for a symbol is raised, and still lies before any start.
  void avoid_symbols();
  std::string text() const;
  void write_to(JsonWriter& json) const;

  bool operator==(const Attribute&) const = default;

 private:
  Storage value_;
};

// The name of an attribute, with the type of its value. ops/attribute_keys.h declares them.
template <typename T>
struct AttributeKey {
  Word name;

  constexpr operator Word() const { return name; }
};

// Named attributes in a fixed order. An op that we know has all of its attributes, in their declared types.
class Attributes {
 public:
  struct Entry {
    Word name;
    Attribute value;

    bool operator==(const Entry&) const = default;
  };

  Attributes() = default;
  Attributes(std::initializer_list<Entry> entries);

  const Attribute* find(Word name) const;
  void set(Word name, Attribute value);
  // Like set(), for a name that is known to be new.
  void add(Word name, Attribute value);
  void erase(Word name);
  void rename(Word from, Word to);
  template <typename Predicate>
  void erase_if(Predicate is_unwanted) {
    std::erase_if(entries_, [&](const Entry& entry) { return is_unwanted(entry.name, entry.value); });
  }
  void reserve(size_t count) { entries_.reserve(count); }
  // Gives these exactly the names and types of `declared`, whose values stand in for missing ones.
  Status conform_to(const Attributes& declared);

  // For attributes that are known to be there, with this type.
  template <typename T>
  const T& operator[](AttributeKey<T> key) const {
    return typed<T>(key.name);
  }

  // For attributes as a file gave them: the fallback stands in when one is missing or cannot take this type.
  template <typename T>
  T get_or(Word name, T fallback) const {
    const Attribute* found = find(name);
    if (!found) return fallback;
    if (const T* exact = found->get_if<T>()) return *exact;
    const std::optional<Attribute> converted = found->converted_like(Attribute(fallback));
    return converted ? *converted->get_if<T>() : fallback;
  }

  void write_to(JsonWriter& json) const;

  bool empty() const { return entries_.empty(); }
  size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }
  bool operator==(const Attributes&) const = default;

 private:
  template <typename T>
  const T& typed(Word name) const;

  std::vector<Entry> entries_;
};

[[gnu::cold]] Diagnostic mistyped_attribute(Word name, const Attribute& given, const Attribute& example);

// Attributes are found by searching through them, so readers refuse more than any real op has.
Status check_attribute_count(size_t count);

}  // namespace pdopt
