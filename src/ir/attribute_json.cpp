#include "ir/attribute_json.h"

#include <algorithm>

namespace pdopt {

Attribute to_attribute(const Json& value) {
  if (value.IsBool()) return value.GetBool();
  if (value.IsInt64()) return value.GetInt64();
  if (value.IsNumber()) return value.GetDouble();
  if (value.IsString()) return std::string(*as_string(&value));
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
    const std::string_view name = *as_string(&each.name);
    if (!is_skipped || !is_skipped(name, each.value)) attributes.set(Word::of(name), to_attribute(each.value));
  }
  return attributes;
}

void Attribute::write_to(JsonWriter& json) const {
  std::visit([&](const auto& content) { json.value(content); }, value_);
}

void Attributes::write_to(JsonWriter& json) const { json.begin_object().fields(entries_).end_object(); }

}  // namespace pdopt
