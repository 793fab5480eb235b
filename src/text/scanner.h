// Takes the words of a graph's text one by one. It skips space, and comments from "//" to the end of a line.
#pragma once

#include "ir/attributes.h"

namespace pdopt {

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool is_at_end();
  bool is_next(char sign);
  // These take it only if it comes next.
  bool accept(char sign);
  bool accept(std::string_view keyword);
  Status expect(char sign);

  // Bare or in quotes. Empty if none comes next.
  Result<std::string> name();
  // An integer if it is written as one. "inf" and "nan" are numbers too.
  Result<Attribute> number();
  // A number, or any other JSON value.
  Result<Attribute> value();

  // Says on which line the problem is.
  Diagnostic problem(std::string_view message) const;

 private:
  void skip_space();
  std::string_view letters_ahead();
  Result<Attribute> json();

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace pdopt
