#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pdopt::fuzz::exercise_joined(pdopt::fuzz::text_of(data, size), "model.onnx", "model.data");
  return 0;
}
