#include "onnx/read/model_reading.h"

#include <algorithm>

#include "onnx/format/element_type.h"
#include "onnx/read/graph_reading.h"
#include "onnx/read/tensors.h"

namespace pdopt::from_onnx {
namespace {

// Writes the known sizes into the declaration. An open size keeps its name.
void declare_sizes(const Shape& shape, ValueInfoProto& port) {
  auto& declared = *port.mutable_type()->mutable_tensor_type()->mutable_shape();
  if (declared.dim_size() != rank(shape)) declared.clear_dim();
  for (int axis = 0; axis < rank(shape); ++axis) {
    auto& dim = axis < declared.dim_size() ? *declared.mutable_dim(axis) : *declared.add_dim();
    if (is_known(shape[axis])) {
      dim.set_dim_value(shape[axis]);
    } else if (dim.has_dim_value()) {
      dim.clear_value();
    }
  }
}

class ModelReading {
 public:
  ModelReading(const ParsedFile& parsed, const ReadOptions& options, onnx::Source& source,
               std::optional<int64_t> open_size)
      : proto_(parsed.model.graph()),
        options_(options),
        open_size_(open_size),
        ports_(*source.frame.mutable_graph()),
        file_{parsed.opset, options, source, model_},
        graph_(file_, model_.graph, proto_) {}

  Result<Model> read(Diagnostics& diagnostics) {
    const Names outputs = options_.outputs.empty() ? names_of(proto_.output()) : options_.outputs;
    if (outputs.empty()) return error("invalid-model", "the model has no outputs");
    TRY(graph_.plan(names_of(proto_.input()), outputs));
    TRY(define_inputs());
    const Result<Values> results = graph_.read_nodes();
    if (!results) return with_size_hint(results.problem());
    graph_.describe_nodes(model_);
    ports_.clear_output();
    for (size_t i = 0; i < outputs.size(); ++i) {
      model_.graph.add_output(outputs[i], (*results)[i]);
      *ports_.add_output() = output_port(outputs[i], *(*results)[i]);
    }
    model_.graph.erase_unused_ops();
    model_.has_weights = model_.unread_weights.empty();
    describe_interface(model_.graph, model_.source);
    if (file_.has_widened) {
      diagnostics.push_back(info("halves-widened", "what the model computes in half floats is computed in float32",
                                 "The answers may differ by the rounding of half floats."));
    }
    return std::move(model_);
  }

 private:
  Status define_inputs() {
    // Old files list their initializers among the inputs.
    NameSet taken;
    for (const TensorProto& tensor : proto_.initializer()) taken.insert(tensor.name());
    ReadOptions left = options_;
    std::vector<const ValueInfoProto*> inputs;
    Names names;
    for (const ValueInfoProto& input : proto_.input()) {
      if (!taken.insert(input.name()).second) continue;
      const auto values = left.input_values.extract(input.name());
      if (values) TRY(define_constant(input, values.mapped()));
      if (values || (!options_.outputs.empty() && !graph_.needs(input.name()))) {
        left.input_shapes.erase(input.name());
        continue;
      }
      inputs.push_back(&input);
      names.emplace_back(input.name());
    }
    if (names.empty() && !left.input_shapes.empty()) return error("wrong-input-shape", "the model has no input left");
    accept_paddlejs_input_name(names, left);
    TRY(check_input_names(names, left));
    file_.trusts_recorded_sizes = true;
    ports_.clear_input();
    for (const ValueInfoProto* input : inputs) TRY(define_input(*input, left, inputs.size() > 1));
    return kOk;
  }

  Status define_constant(const ValueInfoProto& input, const Floats& values) {
    const int32_t element_type = input.type().tensor_type().elem_type();
    if (file_.typing_for(element_type) != Typing::kExact) {
      return in_tensor(input.name(), error("wrong-input-value", cat("an input of ", element_type_name(element_type),
                                                                    " cannot be made a constant")));
    }
    const TensorType type{*widened_dtype(element_type), declared_shape(input).value_or(Shape{kUnknown})};
    TRY(check_shape_limits(type.shape));
    graph_.define(input.name(),
                  model_.graph.add_weight(TRY(constant_input(input.name(), type, values, options_)), input.name()));
    return kOk;
  }

  Status define_input(const ValueInfoProto& input, const ReadOptions& options, bool has_others) {
    const Name name = input.name();
    const int32_t element_type = input.type().tensor_type().elem_type();
    const std::optional<Shape> declared = declared_shape(input);
    std::optional<Shape> shape = declared;
    for (const auto& [label, given] : options.input_shapes) {
      if (!shape && (label.empty() || label == name.str())) shape = Shape(given.size(), kUnknown);
    }
    ValueInfoProto& port = *ports_.add_input() = input;
    if (shape) {
      if (open_size_ && !shape->empty()) std::replace(shape->begin() + 1, shape->end(), kUnknown, *open_size_);
      shape = TRY(choose_input_shape(name, *shape, options, has_others));
      if (shape != declared) declare_sizes(*shape, port);
    }
    is_resized_ = is_resized_ || shape != declared;
    if (is_resized_ || !shape || !is_static(*shape)) file_.trusts_recorded_sizes = false;

    const Typing typing = shape ? file_.typing_for(element_type) : Typing::kUntyped;
    const bool is_typed = typing != Typing::kUntyped;
    if (!is_typed && !file_.writes_onnx()) file_.add_obstacle(why_untyped(input, has_others));
    const TensorType type = is_typed ? TensorType{*widened_dtype(element_type), *shape} : no_type();
    graph_.define(name, file_.typed(model_.graph.add_input(name, type), typing));
    return kOk;
  }

  static Diagnostic why_untyped(const ValueInfoProto& input, bool has_others) {
    const int32_t element_type = input.type().tensor_type().elem_type();
    if (widened_dtype(element_type)) {
      return in_tensor(input.name(), error("input-shape-needed", "the file gives this input no shape"))
          .with(remedy::input_shape("give the size that you will use", Shape(4, kUnknown),
                                    has_others ? input.name() : ""));
    }
    const std::string what = input.type().has_tensor_type() ? element_type_name(element_type) : "anything but a tensor";
    return in_tensor(input.name(), error("unsupported-type", cat("an input of ", what, " is not supported")))
        .with(remedy::write_onnx());
  }

  // As the file declares it, unless that was for other inputs.
  ValueInfoProto output_port(Name name, const Value& value) const {
    ValueInfoProto port;
    if (const ValueInfoProto* record = graph_.record_of(name)) port = *record;
    port.set_name(name.str());
    const Typing typing = file_.typing_of(&value);
    const std::optional<Shape> declared = declared_shape(port);
    const bool may_be_stale = is_resized_ || !options_.input_values.empty() || !is_own_output(name);
    if (typing == Typing::kUntyped) {
      if (declared && may_be_stale) declare_sizes(Shape(declared->size(), kUnknown), port);
      return port;
    }
    port.mutable_type()->mutable_tensor_type()->set_elem_type(
        typing == Typing::kHalves ? TensorProto::FLOAT16 : onnx::element_type(value.dtype()));
    if (may_be_stale || !declared) declare_sizes(value.shape(), port);
    return port;
  }

  bool is_own_output(Name name) const {
    return options_.outputs.empty() || std::ranges::count(names_of(proto_.output()), name) > 0;
  }

  Diagnostic with_size_hint(Diagnostic problem) const {
    if (problem.id == "invalid-op" && problem.hint.empty() && is_resized_)
      problem.hint =
          "The model may not work at this input size. Some work only at the size that they were exported for.";
    return problem;
  }

  const GraphProto& proto_;
  const ReadOptions& options_;
  std::optional<int64_t> open_size_;
  GraphProto& ports_;
  bool is_resized_ = false;
  Model model_;
  FileReading file_;
  GraphReading graph_;
};

}  // namespace

Result<Model> read_graph(const ParsedFile& parsed, const ReadOptions& options, onnx::Source& source,
                         Diagnostics& diagnostics, std::optional<int64_t> open_size) {
  return ModelReading(parsed, options, source, open_size).read(diagnostics);
}

}  // namespace pdopt::from_onnx
