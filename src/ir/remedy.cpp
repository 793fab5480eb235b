#include "ir/remedy.h"

#include "ir/json.h"
#include "ir/tensor.h"

namespace pdopt {

Datum::Datum(double number) {
  const int64_t whole = to_int(number);
  json = JsonWriter().value(static_cast<double>(whole) == number ? Attribute(whole) : Attribute(number)).text();
}

Datum::Datum(const char* text) : json(JsonWriter().value(Attribute(text)).text()) {}

Datum::Datum(const Names& names) : json(JsonWriter().names(names).text()) {}

Datum::Datum(const Shape& shape) {
  JsonWriter list;
  list.begin_array();
  for (const int64_t size : shape) list.value(is_known(size) ? Attribute(size) : RawJson{"null"});
  json = list.end_array().text();
}

Datum& Datum::add(std::string_view key, const Datum& value) {
  const std::string start = json.starts_with('{') ? json.substr(0, json.size() - 1) + "," : "{";
  json = cat(start, JsonWriter().value(Attribute(std::string(key))).text(), ":", value.json, "}");
  return *this;
}

namespace remedy {

Remedy write_onnx() { return {"format", "write ONNX instead", "onnx"}; }

Remedy cut_before(const Names& tensors) {
  return {"outputs", "cut the model before it, and do the rest in JavaScript", tensors.empty() ? Datum() : tensors};
}

Remedy allow_op(Word type) {
  return {"allowOp", "keep the op, if you register it with the runtime yourself", Names{type.text()}};
}

Remedy smaller_input() { return {"inputShape", "make the input smaller"}; }

Remedy input_shape(std::string_view purpose, const Shape& shape, Name input) {
  return {"inputShape", std::string(purpose), input.empty() ? Datum(shape) : Datum().add(input, shape)};
}

Remedy read_weights() { return {"graphOnly", "have the weights read", false}; }

}  // namespace remedy
}  // namespace pdopt
