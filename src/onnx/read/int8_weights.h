#pragma once

#include "onnx/format/schema.h"

namespace pdopt::from_onnx {

// The initializers behind a weight that may stay in int8.
struct StoredInt8 {
  Name name;
  const TensorProto* codes;
  const TensorProto* first_scales;
  const TensorProto* second_scales;
};

// Those that the file lists, and that still have the form in which they were written. The last node of each
// loses its output, so the caller has to define that.
std::vector<StoredInt8> detach_int8_weights(GraphProto& graph);

}  // namespace pdopt::from_onnx
