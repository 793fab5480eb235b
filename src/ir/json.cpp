#include "ir/json.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/tensor.h"

namespace pdopt {
namespace {

std::string_view view_of(const Json& string) { return {string.GetString(), string.GetStringLength()}; }

}  // namespace

const Json* member(const Json* object, std::string_view key) {
  if (!object || !object->IsObject()) return nullptr;
  const Json* found = nullptr;
  for (const auto& each : object->GetObject()) {
    if (view_of(each.name) == key) found = &each.value;  // As in JavaScript, the last of equal keys counts.
  }
  return found;
}

std::span<const Json> elements(const Json* array) {
  if (!array || !array->IsArray()) return {};
  return {array->Begin(), array->Size()};
}

std::optional<std::string_view> as_string(const Json* value) {
  if (!value || !value->IsString()) return std::nullopt;
  return view_of(*value);
}

std::optional<int64_t> as_int(const Json* value) {
  if (!value || !value->IsNumber()) return std::nullopt;
  if (value->IsInt64()) return value->GetInt64();
  if (value->GetDouble() != std::trunc(value->GetDouble())) return std::nullopt;
  return to_int(value->GetDouble());
}

std::optional<Ints> as_ints(const Json* value) {
  if (!value || !value->IsArray()) return std::nullopt;
  Ints ints;
  ints.reserve(value->Size());
  for (const Json& element : elements(value)) {
    const std::optional<int64_t> number = as_int(&element);
    if (!number) return std::nullopt;
    ints.push_back(*number);
  }
  return ints;
}

bool is_truthy(const Json* value) {
  if (!value || value->IsNull() || value->IsFalse()) return false;
  if (value->IsString()) return value->GetStringLength() > 0;
  return !value->IsNumber() || value->GetDouble() != 0;
}

Attribute to_attribute(const Json& value) {
  if (value.IsBool()) return value.GetBool();
  if (value.IsInt64()) return value.GetInt64();
  if (value.IsNumber()) return value.GetDouble();
  if (value.IsString()) return std::string(view_of(value));
  if (value.IsArray() && std::ranges::all_of(elements(&value), &Json::IsInt64)) return *as_ints(&value);
  if (value.IsArray() && std::ranges::all_of(elements(&value), &Json::IsNumber)) {
    Floats floats;
    for (const Json& element : elements(&value)) floats.push_back(element.GetDouble());
    return floats;
  }
  return JsonWriter().value(value).raw();
}

Result<Attributes> to_attributes(const Json* object, const KeyFilter& is_skipped) {
  Attributes attributes;
  if (!object || !object->IsObject()) return attributes;
  TRY(check_attribute_count(object->MemberCount()));
  attributes.reserve(std::min<size_t>(object->MemberCount(), 8));
  for (const auto& each : object->GetObject()) {
    const std::string_view name = view_of(each.name);
    if (!is_skipped || !is_skipped(name, each.value)) attributes.set(Word::of(name), to_attribute(each.value));
  }
  return attributes;
}

JsonWriter& JsonWriter::begin_object() {
  writer_.StartObject();
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  writer_.EndObject();
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  writer_.StartArray();
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  writer_.EndArray();
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  writer_.Key(name.empty() ? "" : name.data(), name.size());
  return *this;
}

// JSON has no word for NaN or infinity. The largest double is still infinite once it is a float32.
void JsonWriter::number(double value) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  std::isnan(value) ? writer_.Null() : writer_.Double(std::clamp(value, -kLargest, kLargest));
}

JsonWriter& JsonWriter::value(const Attribute& value) {
  if (const auto* flag = value.get_if<bool>()) writer_.Bool(*flag);
  if (const auto* integer = value.get_if<int64_t>()) writer_.Int64(*integer);
  if (const auto* real = value.get_if<double>()) number(*real);
  if (const auto* string = value.get_if<std::string>()) writer_.String(string->data(), string->size());
  if (const auto* json = value.get_if<RawJson>()) {
    writer_.RawValue(json->text.data(), json->text.size(), rapidjson::kObjectType);
  }
  if (const auto* ints = value.get_if<Ints>()) {
    begin_array();
    for (const int64_t each : *ints) writer_.Int64(each);
    end_array();
  }
  if (const auto* floats = value.get_if<Floats>()) {
    begin_array();
    for (const double each : *floats) number(each);
    end_array();
  }
  return *this;
}

JsonWriter& JsonWriter::value(const Json& value) {
  if (value.IsObject()) {
    begin_object();
    for (const auto& each : value.GetObject()) key(view_of(each.name)).value(each.value);
    end_object();
  } else if (value.IsArray()) {
    begin_array();
    for (const Json& element : elements(&value)) this->value(element);
    end_array();
  } else if (value.IsDouble()) {
    number(value.GetDouble());
  } else {
    value.Accept(writer_);
  }
  return *this;
}

JsonWriter& JsonWriter::names(const Names& values) {
  begin_array();
  for (const std::string_view each : values) writer_.String(each.data(), each.size());
  return end_array();
}

JsonWriter& JsonWriter::fields(const Attributes& attributes) {
  for (const auto& [name, content] : attributes) field(name, content);
  return *this;
}

}  // namespace pdopt
