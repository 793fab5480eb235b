#include "paddle/weights/tensor_stream.h"

#include <bit>

#include "base/half.h"
#include "program_desc.pb.h"

namespace pdopt::paddle {
namespace {

Tensor widened(const StoredType& type, const Bytes& halves) {
  Tensor tensor(type.in_graph());
  const uint8_t* next = halves.data();
  for (float& value : tensor.mutable_floats()) {
    const auto bits = static_cast<uint16_t>(next[0] | next[1] << 8);
    value = type.code == kFloat16 ? half_value(bits) : std::bit_cast<float>(uint32_t{bits} << 16);
    next += 2;
  }
  return tensor;
}

Diagnostic damaged_header() {
  return error("invalid-params", "its header is damaged", "Download or export the model again.");
}

}  // namespace

// A version of 0 (4 bytes), no sequence levels (8), another version of 0 (4), and a short header's size (4) and tag.
bool starts_like_tensor(std::string_view start) {
  return start.size() > 20 && start.find_first_not_of('\0') == 16 && start.find_first_not_of('\0', 17) == 20 &&
         start[20] == '\x08';
}

Result<Bytes> TensorStream::take(uint64_t size) {
  if (size > remaining()) {
    return error("params-truncated", cat("the file is cut short, by at least ", size - remaining(), " bytes"),
                 "Download or export the model again.");
  }
  position_ += size;
  return file_.slice(position_ - size, size);
}

template <typename T>
Result<T> TensorStream::take_number() {
  T number = 0;
  std::memcpy(&number, TRY(take(sizeof number)).data(), sizeof number);
  return number;
}

Result<StoredType> TensorStream::take_header() {
  if (TRY(take_number<uint32_t>()) != 0) return damaged_header();
  // Where each sequence of a batch starts, which means nothing for a weight.
  for (uint64_t levels = TRY(take_number<uint64_t>()); levels > 0; --levels) TRY(take(TRY(take_number<uint64_t>())));
  if (TRY(take_number<uint32_t>()) != 0) return damaged_header();
  const Bytes encoded = TRY(take(TRY(take_number<uint32_t>())));
  proto::TensorDesc desc;
  if (!desc.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) || !desc.has_element_code()) {
    return damaged_header();
  }
  StoredType type = StoredType::of(desc.element_code(), Shape(desc.dims().begin(), desc.dims().end()));
  if (!is_static(type.shape)) return damaged_header();
  TRY(check_shape_limits(type.shape));
  if (!dtype_from_code(type.code)) return error("unsupported-type", cat(type.text(), " is not supported"));
  return type;
}

Result<StoredTensor> TensorStream::take_tensor() {
  const StoredType type = TRY(take_header());
  const Bytes values = TRY(take(type.bytes()));
  if (type.is_half()) return StoredTensor{type, widened(type, values)};
  // The header has been read, and is longer than any element.
  const size_t shift = reinterpret_cast<uintptr_t>(values.data()) % element_size(type.in_graph().dtype);
  Bytes aligned = file_.slice(position_ - values.size() - shift, values.size());
  if (shift > 0) std::memmove(aligned.mutable_data(), values.data(), values.size());
  return StoredTensor{type, Tensor(type.in_graph(), aligned)};
}

Result<StoredTensor> TensorStream::next(const std::string& name) {
  Result<StoredTensor> tensor = take_tensor();
  if (tensor) return tensor;
  Diagnostic problem = about_tensor(name, tensor.problem());
  problem.message = cat("the weight ", quoted(name), ": ", problem.message);
  return problem;
}

}  // namespace pdopt::paddle
