#include "text/scanner.h"

#include <algorithm>
#include <cstdlib>

#include "ir/attribute_json.h"
#include "text/print_graph.h"

namespace pdopt {

void Scanner::skip_space() {
  while (true) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    if (!text_.substr(at_).starts_with("//")) return;
    at_ = text_.find('\n', at_);
  }
}

std::string_view Scanner::letters_ahead() {
  skip_space();
  const std::string_view rest = text_.substr(at_);
  return {rest.begin(), std::ranges::find_if_not(rest, is_name_letter)};
}

bool Scanner::is_at_end() {
  skip_space();
  return at_ == text_.size();
}

bool Scanner::is_next(char sign) { return !is_at_end() && text_[at_] == sign; }

bool Scanner::accept(char sign) {
  if (!is_next(sign)) return false;
  ++at_;
  return true;
}

bool Scanner::accept(std::string_view keyword) {
  if (letters_ahead() != keyword) return false;
  at_ += keyword.size();
  return true;
}

Status Scanner::expect(char sign) {
  if (accept(sign)) return kOk;
  return problem(cat("expected ", quoted({&sign, 1})));
}

Result<std::string> Scanner::name() {
  if (is_next('"')) return *TRY(json()).get_if<std::string>();
  const std::string_view letters = letters_ahead();
  at_ += letters.size();
  return std::string(letters);
}

Result<Attribute> Scanner::number() {
  constexpr size_t kLongestNumber = 40;
  skip_space();
  const std::string start(text_.substr(at_, kLongestNumber));
  char* real_end = nullptr;
  char* whole_end = nullptr;
  const double real = std::strtod(start.c_str(), &real_end);
  const int64_t whole = std::strtoll(start.c_str(), &whole_end, 10);
  if (real_end == start.c_str()) return problem("expected a number");
  at_ += real_end - start.c_str();
  const bool is_negative_zero = whole == 0 && start.front() == '-';
  return whole_end == real_end && !is_negative_zero ? Attribute(whole) : Attribute(real);
}

Result<Attribute> Scanner::value() {
  if (accept("true")) return Attribute(true);
  if (accept("false")) return Attribute(false);
  if (accept("null")) return Attribute(RawJson{"null"});
  return is_next('"') || is_next('[') || is_next('{') ? json() : number();
}

// Finds where a string, an array or an object ends, and leaves the rest to the JSON parser.
Result<Attribute> Scanner::json() {
  size_t end = at_;
  int64_t depth = 0;
  bool is_in_string = false;
  do {
    const char letter = text_[end++];
    if (letter == '"') is_in_string = !is_in_string;
    if (is_in_string && letter == '\\') ++end;
    if (!is_in_string && (letter == '[' || letter == '{')) ++depth;
    if (!is_in_string && (letter == ']' || letter == '}')) --depth;
  } while (end < text_.size() && (is_in_string || depth > 0));
  const Result<rapidjson::Document> parsed = parse_json(text_.substr(at_, end - at_));
  if (!parsed) return problem(parsed.problem().message);
  at_ = end;
  return to_attribute(*parsed);
}

Diagnostic Scanner::problem(std::string_view message) const {
  const int64_t line = 1 + std::ranges::count(text_.substr(0, at_), '\n');
  return error("invalid-model", cat("line ", line, ": ", message)).noting("line", line);
}

}  // namespace pdopt
