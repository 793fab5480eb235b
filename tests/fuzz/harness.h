// What all fuzz targets do with their input. Any diagnostic is fine: only a crash or a sanitizer's report is a fault.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pdopt::fuzz {

// Between a model and its weights, where one input holds both.
inline constexpr std::string_view kSeparator = "\n--weights--\n";

struct File {
  std::string name;
  std::string_view content;
};

inline std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Inspects, evaluates and checks the model, and optimizes it for each target: as it is, and with some options.
void exercise(const File& model, const File& weights);

// The same for an input that holds a model and its weights.
void exercise_joined(std::string_view input, const std::string& model_name, const std::string& weights_name);

}  // namespace pdopt::fuzz
