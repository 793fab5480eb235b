// RapidJSON, set up once for all who read or write JSON.
#pragma once

#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <optional>
#include <span>
#include <string_view>

#include "base/diagnostic.h"
#include "base/numbers.h"
#include "base/raw_json.h"

namespace pdopt {

using Json = rapidjson::Value;

// Accepts what Python writes (NaN, Infinity) and a byte order mark, and limits the depth of nesting.
Result<rapidjson::Document> parse_json(std::string_view text);

// These accept null, and answer with nothing when the value is missing or has another type, so that calls chain.
const Json* member(const Json* object, std::string_view key);
std::span<const Json> elements(const Json* array);
std::optional<std::string_view> as_string(const Json* value);
std::optional<int64_t> as_int(const Json* value);
std::optional<Ints> as_ints(const Json* value);
bool is_truthy(const Json* value);

// Writes compact JSON that JSON.parse accepts. Calls chain: `json.key("a").value(1)`.
class JsonWriter {
 public:
  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);

  JsonWriter& value(bool truth);
  JsonWriter& value(int64_t number);
  JsonWriter& value(std::integral auto number) { return value(static_cast<int64_t>(number)); }
  JsonWriter& value(double number);
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(const RawJson& json);
  JsonWriter& value(const Json& json);
  template <typename T>
  JsonWriter& value(const std::vector<T>& items) {
    begin_array();
    for (const T& item : items) value(item);
    return end_array();
  }
  template <typename T>
    requires requires(const T& content, JsonWriter& json) { content.write_to(json); }
  JsonWriter& value(const T& content) {
    content.write_to(*this);
    return *this;
  }

  JsonWriter& field(std::string_view name, const auto& content) { return key(name).value(content); }
  // One for each pair of a name and a value.
  JsonWriter& fields(const auto& pairs) {
    for (const auto& [name, content] : pairs) field(name, content);
    return *this;
  }

  std::string_view text() const { return {buffer_.GetString(), buffer_.GetSize()}; }
  RawJson raw() const { return {std::string(text())}; }

 private:
  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace pdopt
