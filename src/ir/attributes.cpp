#include "ir/attributes.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "ir/tensor.h"

namespace pdopt {
namespace {

std::optional<Floats> as_numbers(const Attribute& attribute) {
  if (const auto* flag = attribute.get_if<bool>()) return Floats{*flag ? 1.0 : 0.0};
  if (const auto* integer = attribute.get_if<int64_t>()) return Floats{static_cast<double>(*integer)};
  if (const auto* number = attribute.get_if<double>()) return Floats{*number};
  if (const auto* ints = attribute.get_if<Ints>()) return Floats(ints->begin(), ints->end());
  if (const auto* floats = attribute.get_if<Floats>()) return *floats;
  return std::nullopt;
}

}  // namespace

Attribute::Attribute(const char* value) : value_(std::string(value)) {}
Attribute::Attribute(Word value) : value_(value.str()) {}

std::optional<Attribute> Attribute::converted_like(const Attribute& example) const {
  if (value_.index() == example.value_.index()) return *this;
  const std::optional<Floats> numbers = as_numbers(*this);
  if (!numbers) return std::nullopt;
  if (example.get_if<Floats>()) return *numbers;
  const bool single = numbers->size() == 1;
  if (example.get_if<double>() && single) return numbers->front();
  if (example.get_if<bool>() && single) return numbers->front() != 0;

  Ints ints;
  for (const double number : *numbers) {
    if (number != std::trunc(number)) return std::nullopt;
    ints.push_back(to_int(number));
  }
  if (example.get_if<Ints>()) return ints;
  if (example.get_if<int64_t>() && single) return ints.front();
  return std::nullopt;
}

void Attribute::avoid_symbols() {
  const auto avoid = [](int64_t& number) { number = is_symbol(number) ? kFirstSymbol + 1 : number; };
  if (auto* integer = std::get_if<int64_t>(&value_)) avoid(*integer);
  if (auto* ints = std::get_if<Ints>(&value_)) std::ranges::for_each(*ints, avoid);
}

std::string Attribute::text() const {
  if (const auto* flag = get_if<bool>()) return *flag ? "true" : "false";
  if (const auto* integer = get_if<int64_t>()) return cat(*integer);
  if (const auto* number = get_if<double>()) return cat(*number);
  if (const auto* string = get_if<std::string>()) return quoted(*string);
  if (const auto* ints = get_if<Ints>()) return cat(*ints);
  if (const auto* json = get_if<RawJson>()) return json->text;
  std::string text = "[";
  for (const double number : *get_if<Floats>()) text += cat(text.size() > 1 ? "," : "", number);
  return text + "]";
}

Attributes::Attributes(std::initializer_list<Entry> entries) : entries_(entries) {}

const Attribute* Attributes::find(Word name) const {
  for (const auto& [key, value] : entries_) {
    if (key == name) return &value;
  }
  return nullptr;
}

void Attributes::set(Word name, Attribute value) {
  for (auto& entry : entries_) {
    if (entry.name != name) continue;
    entry.value = std::move(value);
    return;
  }
  add(name, std::move(value));
}

void Attributes::add(Word name, Attribute value) { entries_.push_back({name, std::move(value)}); }

void Attributes::erase(Word name) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
}

void Attributes::rename(Word from, Word to) {
  const Attribute* found = find(from);
  if (!found) return;
  set(to, *found);
  erase(from);
}

Status Attributes::conform_to(const Attributes& declared) {
  std::vector<Entry> conformed;
  conformed.reserve(declared.size());
  for (const Entry& example : declared) {
    const auto given = std::ranges::find(entries_.rbegin(), entries_.rend(), example.name, &Entry::name);
    if (given == entries_.rend()) {
      conformed.push_back(example);
    } else if (given->value.storage().index() == example.value.storage().index()) {
      conformed.push_back(std::move(*given));
    } else if (std::optional<Attribute> converted = given->value.converted_like(example.value)) {
      conformed.push_back({example.name, std::move(*converted)});
    } else {
      return mistyped_attribute(example.name, given->value, example.value);
    }
  }
  for (Entry& entry : conformed) entry.value.avoid_symbols();
  entries_ = std::move(conformed);
  return kOk;
}

template <typename T>
const T& Attributes::typed(Word name) const {
  const Attribute* found = find(name);
  const T* value = found ? found->get_if<T>() : nullptr;
  if (!value) internal_error(cat("the attribute ", name, " is missing or has another type"));
  return *value;
}

template const bool& Attributes::typed(Word) const;
template const int64_t& Attributes::typed(Word) const;
template const double& Attributes::typed(Word) const;
template const std::string& Attributes::typed(Word) const;
template const Ints& Attributes::typed(Word) const;
template const Floats& Attributes::typed(Word) const;

Diagnostic mistyped_attribute(Word name, const Attribute& given, const Attribute& example) {
  return error("invalid-attribute", cat("its attribute ", name, " is ", quoted(given.text()),
                                        ", where a value such as ", example.text(), " is expected"));
}

Status check_attribute_count(size_t count) {
  if (count <= limits::kAttributes) return kOk;
  return limit_exceeded(cat("it has ", count, " attributes; the limit is ", limits::kAttributes), limits::kAttributes);
}

}  // namespace pdopt
