// Building messages without iostreams, which would double the size of the WebAssembly module.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/name.h"
#include "base/word.h"

namespace pdopt {

// A view of anything that a message can hold.
class StringPart {
 public:
  StringPart(const char* text) : content_(text) {}
  StringPart(Word word) : content_(word) {}
  StringPart(const std::string& text);
  StringPart(Name name) : StringPart(name.str()) {}
  StringPart(std::string_view text) : content_(text) {}
  StringPart(double number) : content_(number) {}
  template <std::integral T>
  StringPart(T number) : content_(static_cast<int64_t>(number)) {}
  // Prints every number as it is; shape_text() shows unknown sizes as "?".
  StringPart(const std::vector<int64_t>& numbers) : content_(&numbers) {}
  StringPart(const Names& names) : content_(&names) {}

  void append_to(std::string& text) const;

 private:
  std::variant<const char*, Word, std::string_view, double, int64_t, const std::vector<int64_t>*, const Names*>
      content_;
};

std::string joined_string(std::initializer_list<StringPart> parts);

template <typename... Parts>
std::string cat(const Parts&... parts) {
  return joined_string({parts...});
}

// A name from a model, in quotes, shortened if it would drown the message.
std::string quoted(std::string_view name);

std::vector<std::string_view> words_of(std::string_view text, char separator = ' ');

}  // namespace pdopt
