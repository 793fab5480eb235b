// RapidJSON, set up once for all who read or write JSON.
#pragma once

#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <functional>
#include <optional>
#include <string_view>

#include "ir/attributes.h"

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

Attribute to_attribute(const Json& value);
using KeyFilter = std::function<bool(std::string_view key, const Json& value)>;
Result<Attributes> to_attributes(const Json* object, const KeyFilter& is_skipped = {});

// Writes compact JSON that JSON.parse accepts. Calls chain: `json.key("a").value(1)`.
class JsonWriter {
 public:
  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);
  JsonWriter& value(const Attribute& value);
  JsonWriter& value(const Json& value);
  JsonWriter& names(const Names& values);
  JsonWriter& field(std::string_view name, const Attribute& content) { return key(name).value(content); }
  JsonWriter& fields(const Attributes& attributes);
  JsonWriter& object(const Attributes& attributes) { return begin_object().fields(attributes).end_object(); }

  std::string_view text() const { return {buffer_.GetString(), buffer_.GetSize()}; }
  RawJson raw() const { return {std::string(text())}; }

 private:
  void number(double value);

  rapidjson::StringBuffer buffer_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

}  // namespace pdopt
