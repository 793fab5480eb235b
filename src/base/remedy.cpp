#include "base/remedy.h"

#include "base/json.h"

namespace pdopt {

Datum::Datum(double number) {
  const int64_t whole = to_int(number);
  JsonWriter writer;
  json = (static_cast<double>(whole) == number ? writer.value(whole) : writer.value(number)).text();
}

Datum::Datum(const char* text) : json(JsonWriter().value(text).text()) {}

Datum::Datum(const Names& names) : json(JsonWriter().value(names).text()) {}

Datum::Datum(const Ints& shape) {
  JsonWriter list;
  list.begin_array();
  for (const int64_t size : shape) size >= 0 ? list.value(size) : list.value(RawJson{"null"});
  json = list.end_array().text();
}

Datum& Datum::add(std::string_view key, const Datum& value) {
  const std::string start = json.starts_with('{') ? json.substr(0, json.size() - 1) + "," : "{";
  json = cat(start, JsonWriter().value(key).text(), ":", value.json, "}");
  return *this;
}

namespace remedy {

Remedy write_onnx() { return {"format", "write ONNX instead", "onnx"}; }

Remedy run_on_cpu() { return {"cpuFallback", "have the CPU do what the runtime cannot", true}; }

Remedy cut_before(const Names& tensors) {
  return {"outputs", "cut the model before it, and do the rest in JavaScript", tensors.empty() ? Datum() : tensors};
}

Remedy allow_op(Word type) {
  return {"allowOp", "keep the op, if you register it with the runtime yourself", Names{type.text()}};
}

Remedy smaller_input() { return {"inputShape", "make the input smaller"}; }

Remedy input_shape(std::string_view purpose, const Ints& shape, Name input) {
  return {"inputShape", std::string(purpose), input.empty() ? Datum(shape) : Datum().add(input, shape)};
}

Remedy read_weights() { return {"graphOnly", "have the weights read", false}; }

}  // namespace remedy
}  // namespace pdopt
