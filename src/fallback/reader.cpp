#include "fallback/reader.h"

#include "fallback/joined_input.h"
#include "fallback/summary.h"
#include "ops/blocks.h"
#include "paddlejs/read/reader.h"
#include "text/parse_graph.h"

namespace pdopt::fallback {
namespace {

Diagnostic misfit(Name tensor) { return error("invalid-model", cat("the parts disagree about ", quoted(tensor))); }

Result<Model> read_part(const StoredPart& part, const Graph& whole, bool list_nodes) {
  if (!part.is_on_gpu) {
    Model model{TRY(parse_stored_graph(part.content, part.weights.pieces.front(), whole))};
    Origin origin = 0;
    for (Op* op : model.graph.sorted_ops()) op->origin = origin++;
    model.source = summary_of(model.graph, list_nodes);
    return model;
  }
  paddlejs::Source source;
  Diagnostics ignored;
  return paddlejs::read_model(TRY(parse_json(part.content)), "model.json", as_input(part.files()),
                              {.list_nodes = list_nodes}, source, ignored);
}

class PartJoiner {
 public:
  explicit PartJoiner(Model& model) : model_(model), builder_(model.graph) {}

  void add_input(const NamedType& input) { tensors_[input.name] = model_.graph.add_input(input.name, input.type); }

  Status add_part(const StoredPart& stored, const Model& part) {
    Values arguments;
    for (const NamedType& input : stored.inputs) arguments.push_back(TRY(find(input.name)));
    if (stored.is_on_gpu) arguments = {TRY(join_inputs(builder_, arguments, part.graph.inputs().front()->shape()))};
    const Values results = block_results(part.graph);
    if (arguments.size() != part.graph.inputs().size() || results.size() != stored.outputs.size())
      return error("invalid-model", "a part does not have the inputs and outputs that are listed for it");

    OpCopier copier(builder_, part.graph);
    for (size_t i = 0; i < arguments.size(); ++i) copier.stand_in(part.graph.inputs()[i], arguments[i]);
    const Origin first_node = model_.source.nodes.size();
    for (const Op* op : part.graph.sorted_ops()) {
      Op* copy = TRY(copier.copy_with_names(*op));
      if (op->origin != kNoOrigin) copy->origin = model_.needed_ops.emplace_back(first_node + op->origin);
    }
    for (size_t i = 0; i < results.size(); ++i) {
      const auto& [name, type] = stored.outputs[i];
      Value* result = copier.copy_of(results[i]);
      if (stored.is_on_gpu && (!is_static(type.shape) || element_count(type.shape) != element_count(result->shape())))
        return misfit(name);
      tensors_[name] = stored.is_on_gpu ? builder_.cast(builder_.reshape(result, type.shape), type.dtype) : result;
    }
    add_to_summary(model_.source, part.source);
    return kOk;
  }

  Result<Value*> find(Name name) const {
    if (Value* tensor = tensors_.get(name)) return tensor;
    return misfit(name);
  }

 private:
  Model& model_;
  Builder builder_;
  ByName<Value*> tensors_;
};

// Sizes are folded into the parts, and inner tensors have lost their names.
Status refuse_changes(const std::vector<NamedType>& inputs, const ReadOptions& options) {
  Names names;
  bool is_changed = !options.outputs.empty() || !options.input_values.empty();
  for (const auto& [name, type] : inputs) {
    names.push_back(name);
    if (!options.input_shapes.empty() && TRY(choose_input_shape(name, type.shape, options)) != type.shape)
      is_changed = true;
  }
  if (!is_changed) return check_input_names(names, options);
  return error("already-in-parts", "a model in parts for the GPU and the CPU cannot be resized or cut",
               "Start from the original model.");
}

}  // namespace

Result<Model> join_parts(const Manifest& manifest, bool list_nodes) {
  Model model{.source = {.format = "paddlejs"}, .kept_keys = manifest.other_keys};
  model.is_resizable = false;
  PartJoiner joiner(model);
  for (const NamedType& input : manifest.inputs) joiner.add_input(input);
  for (const StoredPart& part : manifest.parts) {
    TRY(joiner.add_part(part, TRY(read_part(part, model.graph, list_nodes))));
    model.source.weight_bytes += part.weights.size();
  }
  for (const Output& output : manifest.outputs) model.graph.add_output(output.name, TRY(joiner.find(output.tensor)));
  model.graph.erase_unused_ops();
  describe_interface(model.graph, model.source);
  return model;
}

Result<Model> read_model(const Json& json, const std::string& name, const InputFiles& files, const ReadOptions& options,
                         Diagnostics& diagnostics) {
  const Manifest manifest = TRY(read_manifest(json, name, files));
  TRY(refuse_changes(manifest.inputs, options));
  Model model = TRY(join_parts(manifest, options.list_nodes));
  model.source.model_bytes = files.sizes.at(name);
  diagnostics.push_back(info("input-in-parts", "parts of this model run on the CPU, so it needs paddlejs-opt/run"));
  return model;
}

}  // namespace pdopt::fallback
