// The name of an op type, a slot or an attribute. Ops are copied and searched all the time, so this is one pointer: to
// a string literal, or to a file's text in the pool of base/name.h.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace pdopt {

class Word {
 public:
  constexpr Word() = default;
  // Only a text that the compiler can see is sure to outlive the word. Any other goes through of(), which copies it.
  consteval Word(const char* literal) : text_(literal) {}
  static Word of(std::string_view text);

  std::string_view text() const;
  operator std::string_view() const { return text(); }
  std::string str() const { return text_; }

  bool empty() const { return *text_ == '\0'; }
  bool starts_with(Word prefix) const;
  bool ends_with(Word suffix) const;
  bool contains(Word part) const;
  Word without_first(size_t letters) const { return pointing_to(text_ + letters); }

  // Most comparisons end at the first letter, without a call.
  [[gnu::always_inline]] bool operator==(Word other) const { return *text_ == *other.text_ && has_letters_of(other); }
  [[gnu::always_inline]] bool operator==(const char* literal) const { return *this == pointing_to(literal); }

 private:
  friend bool is_one_of(Word word, Word words);
  friend bool is_one_of(std::string_view word, Word words);

  static Word pointing_to(const char* text) {
    Word word;
    word.text_ = text;
    return word;
  }
  bool has_letters_of(Word other) const;

  const char* text_ = "";
};

using Words = std::initializer_list<Word>;

// Whether `word` is one of the space-separated `words`, which are ASCII.
bool is_one_of(Word word, Word words);
bool is_one_of(std::string_view word, Word words);

}  // namespace pdopt
