#include "base/json.h"

#include <algorithm>
#include <cmath>
#include <limits>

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

JsonWriter& JsonWriter::value(bool truth) {
  writer_.Bool(truth);
  return *this;
}

JsonWriter& JsonWriter::value(int64_t number) {
  writer_.Int64(number);
  return *this;
}

// JSON has no word for NaN or infinity. The largest double is still infinite once it is a float32.
JsonWriter& JsonWriter::value(double number) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  std::isnan(number) ? writer_.Null() : writer_.Double(std::clamp(number, -kLargest, kLargest));
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  writer_.String(text.empty() ? "" : text.data(), text.size());
  return *this;
}

JsonWriter& JsonWriter::value(const RawJson& json) {
  writer_.RawValue(json.text.data(), json.text.size(), rapidjson::kObjectType);
  return *this;
}

JsonWriter& JsonWriter::value(const Json& json) {
  if (json.IsObject()) {
    begin_object();
    for (const auto& each : json.GetObject()) key(view_of(each.name)).value(each.value);
    end_object();
  } else if (json.IsArray()) {
    begin_array();
    for (const Json& element : elements(&json)) value(element);
    end_array();
  } else if (json.IsDouble()) {
    value(json.GetDouble());
  } else {
    json.Accept(writer_);
  }
  return *this;
}

}  // namespace pdopt
