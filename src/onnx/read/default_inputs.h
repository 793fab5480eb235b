// An input that has an initializer of the same name is optional: the initializer is its default value.
#pragma once

#include "base/hash_tables.h"
#include "onnx/format/schema.h"

namespace pdopt::from_onnx {

struct DefaultInputs {
  NameMap<const TensorProto*> values;
  // Some exporters list every weight among the inputs. Nobody means to feed those, and as inputs none could be folded.
  bool are_just_weights = false;
};

DefaultInputs default_inputs_of(const ModelProto& model);

}  // namespace pdopt::from_onnx
