#include "base/strings.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace pdopt {
namespace {

template <typename Item>
void append_list(std::string& text, const std::vector<Item>& items, std::string_view separator) {
  for (size_t i = 0; i < items.size(); ++i) StringPart(items[i]).append_to(i > 0 ? text += separator : text);
}

}  // namespace

StringPart::StringPart(const std::string& text) : content_(std::string_view(text)) {}

void StringPart::append_to(std::string& text) const {
  if (const auto* letters = std::get_if<const char*>(&content_)) {
    text += *letters;
  } else if (const auto* word = std::get_if<Word>(&content_)) {
    text += word->text();
  } else if (const auto* words = std::get_if<std::string_view>(&content_)) {
    text += *words;
  } else if (const auto* integer = std::get_if<int64_t>(&content_)) {
    text += std::to_string(*integer);
  } else if (const auto* number = std::get_if<double>(&content_)) {
    std::array<char, 32> digits{};
    text.append(digits.data(), std::snprintf(digits.data(), digits.size(), "%.6g", *number));
  } else if (const auto* numbers = std::get_if<const std::vector<int64_t>*>(&content_)) {
    append_list(text += '[', **numbers, ",");
    text += ']';
  } else {
    append_list(text, *std::get<const Names*>(content_), ", ");
  }
}

std::string joined_string(std::initializer_list<StringPart> parts) {
  std::string text;
  for (const StringPart& part : parts) part.append_to(text);
  return text;
}

std::string quoted(std::string_view name) {
  size_t length = 120;
  if (name.size() <= length) return cat("\"", name, "\"");
  while (length > 0 && (name[length] & 0xC0) == 0x80) --length;  // Do not cut inside a UTF-8 character.
  return cat("\"", name.substr(0, length), "...\"");
}

std::vector<std::string_view> words_of(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  parts.reserve(std::ranges::count(text, separator) + 1);
  for (size_t start = 0; start < text.size(); start += parts.back().size() + 1) {
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return parts;
}

}  // namespace pdopt
