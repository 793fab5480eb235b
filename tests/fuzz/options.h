// Options for a fuzz input. The input's bytes decide them, so that a failure comes back with the input alone.
#pragma once

#include <random>
#include <string>

#include "ir/summary.h"

namespace pdopt::fuzz {

class OptionDice {
 public:
  explicit OptionDice(std::string_view input);

  // These give members of the JSON object that serve() reads, each after a comma.
  // An input shape, outputs and input values, which fit `model` more often than not.
  std::string reading(const Summary& model);
  // A small shape for each input that leaves a size open. Nothing if none does.
  std::string small_open_sizes(const Summary& model);
  // Verification, a precision and an error budget. They are for small models, as they evaluate it many times.
  std::string measuring();
  // The variants of each format.
  std::string for_paddlejs();
  std::string for_onnx();

 private:
  size_t below(size_t count) { return random_() % count; }
  std::string shape_near(const Shape& shape);
  std::string values_for(const Shape& shape);

  std::minstd_rand random_;
};

}  // namespace pdopt::fuzz
