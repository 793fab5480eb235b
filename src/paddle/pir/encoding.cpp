#include "paddle/pir/encoding.h"

#include <array>
#include <cmath>

#include "ir/attribute_json.h"

namespace pdopt::paddle {
namespace {

struct ElementType {
  Word spellings;  // As a type, and as an attribute.
  int64_t code;
};

constexpr std::array kElementTypes = std::to_array<ElementType>({
    {"t_bool bool", 0},
    {"t_i16 int16", 1},
    {"t_i32 int32", 2},
    {"t_i64 int64 t_index", 3},
    {"t_f16 float16", kFloat16},
    {"t_f32 float32", 5},
    {"t_f64 float64", 6},
    {"t_ui8 uint8", 20},
    {"t_i8 int8", 21},
    {"t_bf16 bfloat16", kBFloat16},
    {"t_c64 complex64", 23},
    {"t_c128 complex128", 24},
});

int64_t element_code(std::string_view spelling) {
  constexpr int64_t kAsInput = -1;
  constexpr int64_t kUnlisted = 255;
  for (const ElementType& type : kElementTypes) {
    if (is_one_of(spelling, type.spellings)) return type.code;
  }
  return spelling.starts_with("Undefined") ? kAsInput : kUnlisted;
}

Attribute decode_single(const Json* encoded) {
  if (const std::optional<std::string_view> word = as_string(member(encoded, "VD"))) {
    return word == "NaN" ? double{NAN} : double{word == "INF" ? INFINITY : -INFINITY};
  }
  const Json* data = member(encoded, "D");
  const std::string_view kind = tag_of(encoded).name;
  if (kind == "a_dtype") return element_code(as_string(data).value_or(""));
  if (kind == "a_scalar" && elements(data).size() == 2) return to_attribute(elements(data)[1]);  // After its type.
  return data ? to_attribute(*data) : RawJson{"null"};
}

Attribute decode_array(std::span<const Json> items) {
  Ints ints;
  Floats floats;
  JsonWriter others;
  others.begin_array();
  for (const Json& encoded : items) {
    const Attribute item = decode_single(&encoded);
    others.value(item);
    if (item.get_if<bool>() || item.get_if<int64_t>()) ints.push_back(*item.converted_like(0)->get_if<int64_t>());
    if (const std::optional<Attribute> number = item.converted_like(0.0)) floats.push_back(*number->get_if<double>());
  }
  if (ints.size() == items.size()) return ints;
  return floats.size() == items.size() ? Attribute(floats) : others.end_array().raw();
}

}  // namespace

Tag tag_of(const Json* node) {
  const std::string_view tag = as_string(member(node, "#")).value_or("");
  const size_t dot = tag.find('.');
  return dot == std::string_view::npos ? Tag{"", tag} : Tag{tag.substr(0, dot), tag.substr(dot + 1)};
}

StoredType decode_type(const Json* type) {
  const std::span<const Json> parts = elements(member(type, "D"));
  const std::optional<Ints> dims = parts.size() >= 2 ? as_ints(&parts[1]) : std::nullopt;
  if (tag_of(type).name != "t_dtensor" || !dims) return StoredType::not_a_tensor();
  return StoredType::of(element_code(tag_of(parts.data()).name), *dims);
}

Attributes decode_attributes(const Json* list) {
  Attributes attrs;
  for (const Json& entry : elements(list)) {
    const std::optional<std::string_view> name = as_string(member(&entry, "N"));
    const Json* encoded = member(&entry, "AT");
    if (!name || !encoded) continue;
    const bool is_array = tag_of(encoded).name == "a_array";
    attrs.add(Word::of(*name), is_array ? decode_array(elements(member(encoded, "D"))) : decode_single(encoded));
  }
  return attrs;
}

}  // namespace pdopt::paddle
