// Building messages without iostreams, which would double the size of the WebAssembly module.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ir/name.h"
#include "ir/word.h"

namespace pdopt {

// A view of anything that a message can hold.
class TextPart {
 public:
  TextPart(const char* literal) : content_(Word(literal)) {}
  TextPart(Word word) : content_(word) {}
  TextPart(const std::string& text);
  TextPart(Name name) : TextPart(name.str()) {}
  TextPart(std::string_view text) : content_(text) {}
  TextPart(double number) : content_(number) {}
  template <std::integral T>
  TextPart(T number) : content_(static_cast<int64_t>(number)) {}
  // Prints every number as it is; shape_text() shows unknown sizes as "?".
  TextPart(const std::vector<int64_t>& numbers) : content_(&numbers) {}
  TextPart(const Names& names) : content_(&names) {}

  void append_to(std::string& text) const;

 private:
  std::variant<Word, std::string_view, double, int64_t, const std::vector<int64_t>*, const Names*> content_;
};

std::string joined_text(std::initializer_list<TextPart> parts);

template <typename... Parts>
std::string cat(const Parts&... parts) {
  return joined_text({parts...});
}

// A name from a model, in quotes, shortened if it would drown the message.
std::string quoted(std::string_view name);

std::vector<std::string_view> words_of(std::string_view text, char separator = ' ');

}  // namespace pdopt
