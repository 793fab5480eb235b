// Only the parser depends on this, and no other file instantiates the parser.
#ifdef __wasm_simd128__
#define RAPIDJSON_SSE2
#endif

#include <rapidjson/error/en.h>

#include <algorithm>

#include "base/json.h"
#include "base/limits.h"

namespace pdopt {
namespace {

// Stops at the limit on nesting, before the parser's recursion can overflow the stack.
class ShallowDocument : public rapidjson::Document {
 public:
  bool is_too_deep() const { return depth_ > limits::kJsonDepth; }

  // The parser calls these.
  bool StartObject() { return enter() && rapidjson::Document::StartObject(); }
  bool StartArray() { return enter() && rapidjson::Document::StartArray(); }
  bool EndObject(rapidjson::SizeType count) { return leave() && rapidjson::Document::EndObject(count); }
  bool EndArray(rapidjson::SizeType count) { return leave() && rapidjson::Document::EndArray(count); }

 private:
  bool enter() { return ++depth_ <= limits::kJsonDepth; }
  bool leave() { return --depth_ >= 0; }

  int depth_ = 0;
};

// In a copy that the document owns, and whose strings it points into.
rapidjson::ParseResult parse_in_place(std::string_view text, ShallowDocument& document) {
  constexpr size_t kLookAhead = 32;
  constexpr unsigned kFlags =
      rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag | rapidjson::kParseFullPrecisionFlag;
  auto* copy = static_cast<char*>(document.GetAllocator().Malloc(text.size() + kLookAhead));
  if (!copy) internal_error("out of memory");
  std::fill_n(std::ranges::copy(text, copy).out, kLookAhead, '\0');
  rapidjson::InsituStringStream stream(copy);
  rapidjson::ParseResult result;
  auto parse = [&](const rapidjson::Document&) {
    result = rapidjson::Reader().Parse<kFlags>(stream, document);
    return !result.IsError();
  };
  document.Populate(parse);
  return result;
}

// The parser could do this too, but then it would take each string a letter at a time.
rapidjson::ParseResult check_encoding(std::string_view text) {
  uint8_t all_bits = 0;
  for (const char letter : text) all_bits |= static_cast<uint8_t>(letter);
  const bool is_ascii = all_bits < 0x80;
  for (rapidjson::MemoryStream stream(text.data(), text.size()); !is_ascii && stream.Tell() < text.size();) {
    const size_t start = stream.Tell();
    if (unsigned code = 0; !rapidjson::UTF8<>::Decode(stream, &code)) {
      return {rapidjson::kParseErrorStringInvalidEncoding, start};
    }
  }
  return {};
}

}  // namespace

Result<rapidjson::Document> parse_json(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return error("invalid-json", "the text is in UTF-16", "Save the file as UTF-8.");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  ShallowDocument document;
  rapidjson::ParseResult result = parse_in_place(text, document);
  if (result) result = check_encoding(text);
  if (result) return rapidjson::Document(std::move(document));
  if (document.is_too_deep()) {
    return error("limit-exceeded", cat("the JSON is nested more than ", limits::kJsonDepth, " levels deep"));
  }
  const std::string_view before = text.substr(0, result.Offset());
  const bool cut_short = before.size() == text.size();
  return error("invalid-json",
               cat("not valid JSON at line ", std::ranges::count(before, '\n') + 1, ", column ",
                   before.size() - before.rfind('\n'), ": ", rapidjson::GetParseError_En(result.Code())),
               cut_short ? "The file seems to be cut short. Download it again." : "");
}

}  // namespace pdopt
