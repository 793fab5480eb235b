#include "base/word.h"

#include "base/name.h"

namespace pdopt {

Word Word::of(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return pointing_to(Name(text).str().c_str());
  std::string visible;  // A zero would end the word early, which might then be a known one.
  for (const char& letter : text) visible += letter == '\0' ? "\u2400" : std::string_view(&letter, 1);
  return of(visible);
}

std::string_view Word::text() const { return text_; }

bool Word::starts_with(Word prefix) const {
  const char* own = text_;
  for (const char* next = prefix.text_; *next != '\0'; ++next, ++own) {
    if (*own != *next) return false;
  }
  return true;
}

bool Word::ends_with(Word suffix) const { return text().ends_with(suffix.text()); }

bool Word::contains(Word part) const { return text().find(part.text()) != std::string_view::npos; }

bool Word::has_letters_of(Word other) const {
  if (text_ == other.text_) return true;
  for (const char *a = text_, *b = other.text_; *a == *b; ++a, ++b) {
    if (*a == '\0') return true;
  }
  return false;
}

// Every pass asks this of every op, so it reads `words` once, and calls nothing.
bool is_one_of(Word word, Word words) {
  for (const char* next = words.text_; *next != '\0';) {
    const char* own = word.text_;
    for (; *next > ' ' && *next == *own; ++next) ++own;
    if (*own == '\0' && *next <= ' ') return true;
    while (*next > ' ') ++next;
    if (*next == ' ') ++next;
  }
  return false;
}

bool is_one_of(std::string_view word, Word words) {
  return word.find('\0') == std::string_view::npos && is_one_of(Word::pointing_to(std::string(word).c_str()), words);
}

}  // namespace pdopt
