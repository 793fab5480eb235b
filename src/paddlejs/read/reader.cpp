#include "paddlejs/read/reader.h"

#include <algorithm>

#include "importer/importer.h"
#include "importer/known_op.h"
#include "importer/spelling.h"
#include "ops/copying.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/packing.h"
#include "paddlejs/format/stamp.h"
#include "paddlejs/format/unfuse.h"
#include "paddlejs/read/change_input_shape.h"
#include "paddlejs/read/input_shape.h"
#include "paddlejs/read/recorded_shapes.h"
#include "paddlejs/runtime/textures.h"

namespace pdopt::paddlejs {
namespace {

Result<Shape> checked_shape(Name name, const Shape& shape) {
  Status valid = check_shape_limits(shape);
  if (!is_static(shape)) valid = error("invalid-shape", cat("its shape ", shape, " has a negative size"));
  if (valid) return shape;
  return in_tensor(name, valid.problem());
}

Result<Name> find_input(const Document& document) {
  Names names;
  for (const RuntimeOp& op : document.ops) {
    if (op.is_feed()) std::ranges::copy(tensors_in(op.outputs, "Out"), back_inserter(names));
  }
  if (names.size() > 1)
    return error("several-inputs", cat("the model has several inputs (", names, "), and Paddle.js feeds only one"));
  return names.empty() ? Name(kInputName) : names.front();
}

Tensor channels_first(const Var& var) {
  const Shape shape = with_leading_ones(var.shape, 4);
  if (rank(shape) != 4) return *var.data;
  return transposed(var.data->reshaped({shape[0], shape[2], shape[3], shape[1]}), {0, 3, 1, 2}).reshaped(var.shape);
}

// Builds the graph for one input shape.
class DocumentImporter {
 public:
  DocumentImporter(const Document& document, const ReadOptions& options, Name input)
      : document_(document), options_(options), input_(input), batchless_(omits_batch(document, input_)) {}

  Result<Model> import(const Shape& input_shape, MeantShapes& meant_shapes) {
    TRY(take_apart());
    Importer importer(model_.graph, descs_, [&](Name name) -> std::optional<TensorType> {
      const Var* var = document_.find_var(name);
      return var ? std::optional(TensorType{DType::kFloat32, var->shape}) : std::nullopt;
    });
    define_weights(importer);
    importer.define(input_, model_.graph.add_input(input_, {DType::kFloat32, TRY(checked_shape(input_, input_shape))}));
    meant_shapes[input_] = input_shape;

    const std::vector<Output> outputs = TRY(find_outputs());
    Names roots;
    for (const Output& output : outputs) roots.push_back(output.tensor);
    const std::vector<size_t> order = TRY(importer.schedule(roots));
    for (const size_t index : order) TRY(add_op(importer, index, meant_shapes));
    model_.dead_ops = std::ssize(descs_) - std::ssize(order);
    model_.graph.set_origin(kNoOrigin);
    TRY(add_outputs(importer, outputs));
    model_.graph.erase_unused_ops();
    return std::move(model_);
  }

 private:
  struct Output {
    Name name;
    Name tensor;
    std::optional<Shape> shape;
  };

  Status take_apart() {
    descs_.reserve(document_.ops.size());
    activations_.reserve(document_.ops.size());
    for (const RuntimeOp& op : document_.ops) {
      if (op.is_feed_or_fetch()) continue;
      const Origin origin = node_count_++;
      if (op.is_connect()) {
        model_.begin_source_op(origin);
        continue;
      }
      origins_.push_back(origin);
      Result<UnfusedOp> unfused = unfuse(op);
      if (!unfused) return in_op(op.type, "", unfused.problem());
      descs_.push_back(std::move(unfused->op));
      activations_.push_back(std::move(unfused->activations));
    }
    return kOk;
  }

  void define_weights(Importer& importer) {
    for (const Var& var : document_.vars()) {
      if (!var.persistable) continue;
      Value* weight = nullptr;
      if (var.data) {
        weight = model_.graph.add_weight(document_.channels_last ? channels_first(var) : *var.data, var.name);
      } else {
        weight = model_.graph.add_unread_weight(model_.unread_weights.size(), {DType::kFloat32, var.shape}, var.name);
        model_.unread_weights.push_back({var.name, var.shape});
      }
      if (var.name != input_ && document_.find_var(var.name) == &var) importer.define(var.name, weight);
    }
    model_.has_weights = model_.unread_weights.empty();
  }

  // What the fetches read, with each `connect` replaced by what it joins.
  Names fetched_tensors() const {
    Names pending;
    ByName<const RuntimeOp*> connects;
    for (const RuntimeOp& op : document_.ops) {
      if (op.is_fetch()) std::ranges::copy(tensors_in(op.inputs, "X"), back_inserter(pending));
      if (op.is_connect() && !tensors_in(op.outputs, "Out").empty()) connects[tensors_in(op.outputs, "Out")[0]] = &op;
    }
    std::ranges::reverse(pending);
    Names tensors;
    while (!pending.empty()) {
      tensors.push_back(pending.back());
      pending.pop_back();
      if (const RuntimeOp* connect = std::exchange(connects[tensors.back()], nullptr)) {
        tensors.pop_back();
        std::ranges::reverse_copy(tensors_in(connect->inputs, "X"), back_inserter(pending));
      }
    }
    return tensors;
  }

  Result<std::vector<Output>> find_outputs() const {
    std::vector<Output> outputs;
    const bool is_cut = !options_.outputs.empty();
    for (const Name tensor : is_cut ? options_.outputs : fetched_tensors()) {
      const Var* var = document_.find_var(tensor);
      outputs.push_back({tensor, tensor, var ? std::optional(var->shape) : std::nullopt});
    }
    if (outputs.empty())
      return error("invalid-model", "the model has no fetch op, and so no output").with({"outputs", "name one"});
    const std::vector<NamedShape>& listed = document_.multi_outputs;
    if (is_cut || listed.empty()) return outputs;
    if (listed.size() != outputs.size()) {
      return error("invalid-model",
                   cat("multiOutputs lists ", listed.size(), " outputs, but the model gives ", outputs.size()));
    }
    for (size_t i = 0; i < listed.size(); ++i) outputs[i] = {listed[i].name, outputs[i].tensor, listed[i].shape};
    return outputs;
  }

  Status add_op(Importer& importer, size_t index, MeantShapes& meant_shapes) {
    model_.begin_source_op(origins_[index]);
    const Names& names = importer.results_of(index);
    RecordedShapes recorded;
    for (const Name name : names) {
      const Var* var = document_.find_var(name);
      recorded.push_back(var ? std::optional(TRY(checked_shape(name, var->shape))) : std::nullopt);
    }
    Values results = TRY(build_as_recorded(importer, index, recorded, batchless_));
    for (Value*& result : results) {
      for (OpSpec activation : activations_[index]) {
        activation.set_input("X", result);
        if (const Status respelled = respell(activation); !respelled)
          return importer.locate(index, respelled.problem());
        result = TRY(importer.build(index, std::move(activation))).front();
      }
    }
    TRY(importer.bind(index, results));
    for (size_t i = 0; i < names.size(); ++i) meant_shapes[names[i]] = results[i]->shape();
    return kOk;
  }

  // An output has the shape that the application has always seen.
  Status add_outputs(Importer& importer, const std::vector<Output>& outputs) {
    ByName<Value*> by_name;
    for (const Output& output : outputs) {
      Value* value = importer.final_value(output.tensor);
      const bool fits = output.shape && element_count(*output.shape) == element_count(value->shape());
      if (fits && element_count(*output.shape) > 0) value = importer.builder().reshape(value, *output.shape);
      by_name[output.name] = value;
      if (document_.post_ops.empty() || !options_.outputs.empty()) model_.graph.add_output(output.name, value);
    }
    if (!model_.graph.outputs().empty()) return kOk;

    const PostOp& last = document_.post_ops.back();
    OpSpec spec{.attrs = last.attrs, .spelling = last.type};
    for (const auto& [slot, tensor] : last.inputs) {
      spec.set_input(SlotName::from_file(slot), by_name[tensor.name]);
    }
    if (document_.post_ops.size() > 1 || canonical_type(last.type) != name_of(ops::multiclass_nms)) {
      return error("invalid-model", "postOps can hold one multiclass_nms and nothing else");
    }
    TRY(respell(spec));
    model_.begin_source_op(node_count_);
    const Result<Values> rows = add_known_op(importer.builder(), std::move(spec));
    if (!rows) return in_op(last.type, last.result, rows.problem());
    model_.graph.add_output(last.result, rows->front());
    return kOk;
  }

  const Document& document_;
  const ReadOptions& options_;
  Name input_;
  bool batchless_;
  std::vector<OpDesc> descs_;
  std::vector<std::vector<OpSpec>> activations_;
  std::vector<Origin> origins_;  // For each of `descs_`: its place in list_nodes().
  Origin node_count_ = 0;
  Model model_;
};

Diagnostic ask_for_input_shape(Name input, const std::optional<Shape>& likely) {
  const Remedy answer = likely ? remedy::input_shape("take the size that its first op suggests", *likely)
                               : remedy::input_shape("give the size", {1, 3, kUnknown, kUnknown});
  return about_tensor(input, error("input-shape-needed", "the file does not say what size its input has").with(answer));
}

// Imports the file at the size it was made for, and then moves it to the size that is asked for.
Result<Model> import_at_wanted_size(const ReadOptions& options, Source& source, Diagnostics& diagnostics) {
  const Document& document = source.document;
  const Name input = TRY(find_input(document));
  ReadOptions named = options;
  if (auto alias = named.input_shapes.extract(std::string(kInputName)))
    named.input_shapes[input.str()] = alias.mapped();
  TRY(check_input_names({input}, named));

  const std::optional<Shape> declared = declared_input_shape(document, input);
  const std::optional<Shape> likely = declared ? declared : likely_input_shape(document, input);
  if (named.input_shapes.empty()) {
    if (!declared && !(likely && options.guess_input_shape)) return ask_for_input_shape(input, likely);
    if (!declared)
      diagnostics.push_back(
          info("input-shape-guessed", cat("the file does not give its input shape; ", *likely, " fits it")));
    return DocumentImporter(document, options, input).import(*likely, source.meant_shapes);
  }
  named.keep_dynamic = false;
  const Shape wanted = TRY(choose_input_shape(input, likely.value_or(Shape(4, kUnknown)), named));
  // Another size may give the same recorded shapes as the likely one, and then it needs no moving.
  const auto is_near = [](int64_t a, int64_t b) { return std::abs(a - b) <= 1; };
  const bool as_wanted = !likely || (!declared && std::ranges::equal(wanted, *likely, is_near) && wanted <= *likely);
  const Shape& original = as_wanted ? wanted : *likely;
  Model model = TRY(DocumentImporter(document, options, input).import(original, source.meant_shapes));
  describe_interface(model.graph, model.source);
  if (original == wanted) return model;
  model.declared_inputs = model.source.inputs;
  model.graph = TRY(with_input_shape(model.graph, wanted, stamp_in(document.other_keys).has_value()));
  return model;
}

}  // namespace

Result<Model> read_model(const Json& json, const std::string& name, const InputFiles& files, const ReadOptions& options,
                         Source& source, Diagnostics& diagnostics) {
  Document& document = source.document = TRY(parse_document(json));
  source.chunk_files = find_chunks(files, folder_of(name));
  const int64_t weight_bytes = chunked_bytes(document);
  const bool has_chunks = weight_bytes > 0 || (files.has_no_strays && !source.chunk_files.empty());
  if (has_chunks && !options.graph_only && !(options.weights_optional && source.chunk_files.empty())) {
    TRY(read_chunks(files, folder_of(name), document, diagnostics));
  }
  Model model = TRY(import_at_wanted_size(options, source, diagnostics));
  if (weight_bytes > 0) {
    for (Var& var : document.mutable_vars())
      var.data.reset();  // The graph has them, and frees each when it is replaced.
  }
  model.lists_outputs = !document.multi_outputs.empty() && options.outputs.empty();
  model.is_packed = is_packed(document);
  model.resizes_keep_ratio = true;
  if (!source.chunk_files.empty()) {
    model.advice_on_weights =
        "Weights are found by the order of `vars`. If an editor or a formatter has reordered `vars`, restore the "
        "original JSON file.";
  }
  model.kept_keys = document.other_keys;
  model.kept_keys.erase(kPackingKey);
  if (const std::optional<Stamp> stamp = stamp_in(document.other_keys)) model.is_resizable = stamp->is_resizable;
  Summary& summary = model.source;
  if (summary.inputs.empty()) describe_interface(model.graph, summary);
  summary.format = "paddlejs";
  summary.op_counts = count_ops(document);
  summary.model_bytes = files.sizes.at(name);
  summary.weight_bytes = weight_bytes;
  summary.gpu_bytes = texture_bytes(document);
  if (options.list_nodes) summary.nodes = list_nodes(document);
  return model;
}

}  // namespace pdopt::paddlejs
