// What the user can do about a problem, as a value for one of the library's options. The core never spells an option
// for the user: the command line, the page and the plugin each do that in their own way.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/name.h"
#include "base/word.h"

namespace pdopt {

// A value that a diagnostic carries, as JSON. Null stands for what the user has to choose, such as an open size.
struct Datum {
  Datum() = default;
  Datum(double number);
  Datum(std::integral auto number) : Datum(static_cast<double>(number)) {}
  Datum(bool truth) : json(truth ? "true" : "false") {}
  Datum(const char* text);
  Datum(const Names& names);
  Datum(const std::vector<int64_t>& shape);

  // Makes this an object, if it is not one yet, and adds a member to it.
  Datum& add(std::string_view key, const Datum& value);

  std::string json = "null";
};

struct Remedy {
  Word option;          // As js/types.ts names it.
  std::string purpose;  // Ends the sentence "Use this option to ...".
  Datum value;          // False says to leave the option out.
};

// The usual ones.
namespace remedy {

Remedy write_onnx();
Remedy run_on_cpu();
// With no tensors, the user has to find where.
Remedy cut_before(const Names& tensors = {});
Remedy allow_op(Word type);
Remedy smaller_input();
// `input` may be left out if the model has only one.
Remedy input_shape(std::string_view purpose, const std::vector<int64_t>& shape, Name input = {});
Remedy read_weights();

}  // namespace remedy
}  // namespace pdopt
