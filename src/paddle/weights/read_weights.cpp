#include "paddle/weights/read_weights.h"

#include <algorithm>

#include "base/limits.h"
#include "paddle/file_kind.h"
#include "paddle/quantization.h"
#include "paddle/weights/tensor_stream.h"

namespace pdopt::paddle {
namespace {

Diagnostic foreign_weights(const std::string& why) {
  return error("params-mismatch", cat("these weights belong to another model: ", why),
               "Use the model and the parameters from one export.");
}

// The weights that are meant to be integers, whatever type they are declared with.
NameSet dequantized_tensors(const Program& program) {
  NameSet names;
  for (const OpDesc& op : program.ops) {
    for (const Name name : is_dequantizer(op) ? tensors_in(op.inputs, "X") : std::span<const Name>())
      names.emplace(name);
  }
  return names;
}

NameSet tensors_read(const Program& program) {
  NameSet names(program.outputs.begin(), program.outputs.end());
  for (const OpDesc& op : program.ops) {
    for (const Slot& slot : op.inputs) names.insert(slot.tensors.begin(), slot.tensors.end());
  }
  return names;
}

Result<Tensor> as_declared(const std::string& name, const StoredType& declared, const StoredTensor& stored,
                           bool is_dequantized) {
  const TensorType wanted = declared.in_graph();
  const Tensor& values = stored.values;
  // Before Paddle had rank 0, a single value had the shape [1].
  const bool is_single = element_count(wanted.shape) == 1 && values.size() == 1;
  const bool shape_fits = is_single || std::ranges::equal(wanted.shape, values.shape(), may_equal);
  if (shape_fits && is_dequantized) return values;
  if (shape_fits && is_float(wanted.dtype) && (values.dtype() == DType::kInt8 || values.dtype() == DType::kInt16)) {
    return about_tensor(name, quantized_model(cat("the weight ", quoted(name), " is ", stored.type.text())));
  }
  if (!shape_fits || (wanted.dtype != values.dtype() && !(is_float(wanted.dtype) && is_float(values.dtype())))) {
    return about_tensor(name, foreign_weights(cat(quoted(name), " is ", declared.text(), " in the model, but ",
                                                  stored.type.text(), " here")));
  }
  return (is_single ? values.reshaped(wanted.shape) : values).cast(wanted.dtype);
}

class WeightReader {
 public:
  WeightReader(const Program& program, const InputFiles& files)
      : files_(files), read_(tensors_read(program)), dequantized_(dequantized_tensors(program)) {}

  // The file must hold these weights, in this order, and nothing else.
  template <typename Weights>
  Status read_file(const std::string& name, const Weights& weights) {
    Bytes bytes = TRY(files_.read(name, limits::kWeightBytes));
    TRY(refuse_other_kinds(name, bytes.text()));
    TensorStream stream(std::move(bytes));
    size_t count = 0;
    for (const auto& [weight, declared] : weights) {
      if (stream.remaining() == 0) return too_few(count, weights.size());
      const StoredTensor stored = TRY(stream.next(weight));
      if (read_.contains(weight))
        values.emplace(weight, TRY(as_declared(weight, declared, stored, dequantized_.contains(weight))));
      ++count;
    }
    if (stream.remaining() == 0) return kOk;
    return foreign_weights(cat(stream.remaining(), " bytes are left after the last weight"));
  }

  WeightValues values;

 private:
  static Status refuse_other_kinds(const std::string& name, std::string_view content) {
    // Every tensor starts with a version of 0.
    if (content.substr(0, 4).find_first_not_of('\0') == std::string_view::npos) return kOk;
    const FileKind kind = kind_of_content(name, content);
    if (is_mistaken_for_model(kind)) return explain_kind(kind);
    return error("invalid-params", "this is not a file of Paddle parameters");
  }

  static Diagnostic too_few(size_t found, size_t needed) {
    return error("params-truncated",
                 cat("it holds ", found, " of the model's ", needed, " weights: it is cut short, or for another model"),
                 "Download or export the model again.");
  }

  const InputFiles& files_;
  NameSet read_;
  NameSet dequantized_;
};

}  // namespace

Result<WeightValues> read_weights(const Program& program, const WeightFiles& where, const InputFiles& files) {
  WeightReader reader(program, files);
  const auto read = [&](const std::string& name, const auto& weights) -> Status {
    const Status done = reader.read_file(name, weights);
    return done ? Status(kOk) : in_file(name, done.problem());
  };
  if (where.layout == WeightFiles::Layout::kCombined) {
    TRY(read(where.name, program.weights));
  } else {
    int64_t total = 0;
    for (const auto& [name, type] : program.weights)
      total += files.has(where.name + name) ? files.sizes.at(where.name + name) : 0;
    if (total > limits::kWeightBytes) {
      return limit_exceeded(cat("the weights have ", total, " bytes; the limit is ", limits::kWeightBytes),
                            limits::kWeightBytes);
    }
    for (const auto& weight : program.weights) TRY(read(where.name + weight.first, std::span(&weight, 1)));
  }
  return std::move(reader.values);
}

}  // namespace pdopt::paddle
