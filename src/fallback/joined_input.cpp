#include "fallback/joined_input.h"

#include "paddlejs/runtime/textures.h"

namespace pdopt::fallback {
namespace {

Shape joined_shape(const Types& types) {
  if (Shape image = with_leading_ones(types.front().shape, 4); types.size() == 1 && rank(image) == 4 && image[0] == 1)
    return image;
  int64_t count = 0;
  for (const TensorType& type : types) count += element_count(type.shape);
  const int64_t width = std::min(count, paddlejs::kTextureSide);
  return {1, 1, (count + width - 1) / width, width};
}

}  // namespace

Values add_joined_input(Builder& builder, const Types& types) {
  Value* joined = builder.graph().add_input(paddlejs::kInputName, {DType::kFloat32, joined_shape(types)});
  const int64_t total = element_count(joined->shape());
  Values inputs;
  int64_t start = 0;
  for (const TensorType& type : types) {
    const int64_t end = start + element_count(type.shape);
    Value* values = end - start == total ? joined : builder.slice(builder.reshape(joined, {total}), 0, start, end);
    inputs.push_back(builder.cast(builder.reshape(values, type.shape), type.dtype));
    start = end;
  }
  return inputs;
}

Result<Value*> join_inputs(Builder& builder, const Values& inputs, const Shape& shape) {
  Values pieces;
  int64_t spare = element_count(shape);
  for (Value* input : inputs) {
    const int64_t count = element_count(input->shape());
    if (count <= 0 || count > spare) return error("invalid-model", "a part's inputs do not fit its model");
    pieces.push_back(builder.cast(builder.reshape(input, {count}), DType::kFloat32));
    spare -= count;
  }
  if (spare > 0) pieces.push_back(builder.full({spare}, 0));
  return builder.reshape(builder.concat(pieces, 0), shape);
}

}  // namespace pdopt::fallback
