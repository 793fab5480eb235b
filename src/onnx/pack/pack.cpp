#include "onnx/pack/pack.h"

#include <algorithm>

#include "base/json.h"
#include "onnx/format/int8_layers.h"
#include "onnx/format/seal.h"
#include "onnx/pack/narrow_initializers.h"
#include "onnx/read/model_reading.h"
#include "onnx/read/tensors.h"
#include "packing/int8_layers.h"

namespace pdopt::onnx {
namespace {

WeightRole role_in(const NodeProto& node, int input) {
  const std::string& type = node.op_type();
  if (!is_standard_domain(node.domain())) return WeightRole::kOther;
  if (is_one_of(type, "Conv ConvTranspose Gemm MatMul")) return input < 2 ? WeightRole::kFactor : WeightRole::kOperand;
  if (is_one_of(type, "GRU LSTM RNN")) return input == 1 || input == 2 ? WeightRole::kFactor : WeightRole::kOperand;
  return is_one_of(type, "Add Mul Sub") ? WeightRole::kOperand : WeightRole::kOther;
}

std::vector<Weight> list_weights(const GraphProto& graph, const std::vector<TensorProto*>& tensors,
                                 const std::vector<Tensor>& exact, const ErrorMeter& meter) {
  std::vector<Weight> weights;
  NameMap<size_t> by_name;
  for (const Tensor& values : exact) {
    const std::string& name = tensors[weights.size()]->name();
    by_name[name] = weights.size();
    weights.push_back({values, meter.use_of(name, values.shape()), Width::kInt8, {{}, values.bytes()}});
  }
  const auto allow = [&](const std::string& name, WeightRole role, bool is_unseen) {
    if (!by_name.contains(name)) return;
    Weight& weight = weights[by_name[name]];
    weight.narrowest = std::max(weight.narrowest, narrowest_for(role, weight.exact.size(), is_unseen));
  };
  for (const ValueInfoProto& output : graph.output()) allow(output.name(), WeightRole::kOther, false);
  for (const NodeProto& outer : graph.node()) {
    const bool is_unseen = std::ranges::any_of(
        outer.output(), [&](const std::string& name) { return !name.empty() && meter.is_unseen(name); });
    for (const NodeProto* node : with_inner_nodes(outer)) {
      for (int input = 0; input < node->input_size(); ++input)
        allow(node->input(input), role_in(*node, input), is_unseen);
    }
  }
  return weights;
}

// The engine hands a loop or a branch its weights as floats, so those that one reads go without a name here.
Names names_outside_bodies(GraphProto& graph, const std::vector<TensorProto*>& tensors) {
  NameSet captured;
  for (NodeProto& node : *graph.mutable_node())
    for_each_capture(node, [&](const std::string& name) { captured.insert(name); });
  Names names;
  for (const TensorProto* tensor : tensors)
    names.push_back(captured.contains(tensor->name()) ? Name() : Name(tensor->name()));
  return names;
}

PackReport report_on_packed(const GraphProto& graph, const PackOptions& options) {
  PackReport report{.inputs_are_real = options.inputs_are_real};
  for (const TensorProto& tensor : graph.initializer()) {
    const int32_t type = tensor.data_type();
    if (type != TensorProto::FLOAT && type != TensorProto::FLOAT16 && type != TensorProto::INT8) continue;
    ++report.tensors[type == TensorProto::FLOAT  ? Width::kFloat
                     : type == TensorProto::INT8 ? Width::kInt8
                                                 : Width::kHalf];
    report.float_bytes += byte_size({DType::kFloat32, {tensor.dims().begin(), tensor.dims().end()}});
    report.bytes += payload_bytes(tensor);
  }
  return report;
}

}  // namespace

Result<PackReport> pack(Written& written, const PackOptions& options, Diagnostics& diagnostics) {
  OutputFile& file = written.files.front();
  from_onnx::ParsedFile parsed = TRY(from_onnx::parse_file(file.joined(), file.name, {}, {}));
  GraphProto& graph = *parsed.model.mutable_graph();
  // A file that has this precision already is left alone, so that errors do not pile up.
  if (!set_entry(*graph.mutable_metadata_props(), kPrecisionEntry, std::string(width_name(options.precision))))
    return report_on_packed(graph, options);
  file.pieces.clear();
  remove_seal(parsed.model);
  // The errors of an earlier choice were measured with other weights.
  remove_entry(*graph.mutable_metadata_props(), kInt8LayersEntry);

  NarrowInitializers initializers(graph, written.summary);
  initializers.widen_halves();
  std::vector<TensorProto*> tensors;
  std::vector<Tensor> exact;
  for (TensorProto& tensor : *graph.mutable_initializer()) {
    const bool is_default_of_input = std::ranges::count(graph.input(), tensor.name(), &ValueInfoProto::name) > 0;
    if (tensor.data_type() != TensorProto::FLOAT || is_default_of_input) continue;
    exact.push_back(TRY(from_onnx::values_of(*tensors.emplace_back(&tensor))));
    tensor.clear_float_data();
  }
  const auto read_back = [&](const std::vector<Tensor>& weights) {
    for (size_t i = 0; i < weights.size(); ++i)
      tensors[i]->set_raw_data(weights[i].bytes().data(), weights[i].bytes().size());
    Source source;
    Diagnostics ignored;
    return from_onnx::read_graph(parsed, {.keep_dynamic = true}, source, ignored);
  };
  ErrorMeter meter = TRY(ErrorMeter::of(read_back, exact, options.make_inputs, options.progress));
  std::vector<Weight> weights = list_weights(graph, tensors, exact, meter);
  const auto choose_arithmetic = [&](PackReport& so_far) -> Status {
    const Names chosen = TRY(choose_int8_layers(weights, names_outside_bodies(graph, tensors), meter, options, so_far));
    const std::vector<std::string_view> list(chosen.begin(), chosen.end());
    if (!list.empty())
      set_entry(*graph.mutable_metadata_props(), kInt8LayersEntry, JsonWriter().value(list).raw().text);
    return kOk;
  };
  const PackReport report = TRY(choose_widths(weights, meter, options, size_in_onnx, diagnostics, choose_arithmetic));

  for (size_t i = 0; i < weights.size(); ++i) initializers.store(*tensors[i], weights[i].stored);
  initializers.finish();
  file.pieces = {Bytes::copy_of(parsed.model.SerializeAsString())};
  seal(file);
  written.summary.weight_bytes = 0;
  for (const TensorProto& tensor : graph.initializer()) written.summary.weight_bytes += payload_bytes(tensor);
  written.summary.model_bytes = file.size() - written.summary.weight_bytes;
  return report;
}

}  // namespace pdopt::onnx
