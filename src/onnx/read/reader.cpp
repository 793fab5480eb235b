#include "onnx/read/reader.h"

#include <algorithm>

#include "base/limits.h"
#include "ir/recipe.h"
#include "onnx/format/opsets.h"
#include "onnx/format/seal.h"
#include "onnx/read/characters.h"
#include "onnx/read/graph_reading.h"
#include "onnx/read/model_reading.h"
#include "onnx/read/tensors.h"

namespace pdopt::from_onnx {
namespace {

// All but the graph's contents. The model is left as it was.
ModelProto frame_of(ModelProto& model, int64_t old_opset, int64_t opset) {
  GraphProto* graph = model.release_graph();
  ModelProto frame = model;
  model.set_allocated_graph(graph);
  frame.clear_training_info();
  frame.clear_producer_version();
  frame.set_producer_name(onnx::kProducer);
  const bool keeps_version = opset == old_opset || !frame.functions().empty();
  frame.set_ir_version(std::max(onnx::lowest_ir_version(opset), keeps_version ? model.ir_version() : 0));
  frame.clear_opset_import();
  frame.add_opset_import()->set_version(opset);
  frame.mutable_opset_import(0)->set_domain("");
  for (const auto& imported : model.opset_import()) {
    if (!onnx::is_standard_domain(imported.domain())) *frame.add_opset_import() = imported;
  }
  GraphProto& shell = *frame.mutable_graph();
  shell.set_name(graph->name().empty() ? "model" : graph->name());
  if (graph->has_doc_string()) shell.set_doc_string(graph->doc_string());
  *shell.mutable_metadata_props() = graph->metadata_props();
  return frame;
}

bool have_same_ports(const GraphProto& a, const GraphProto& b) {
  const auto is_same = [](const ValueInfoProto& x, const ValueInfoProto& y) {
    return x.SerializeAsString() == y.SerializeAsString();
  };
  return std::ranges::equal(a.input(), b.input(), is_same) && names_of(a.output()) == names_of(b.output()) &&
         std::ranges::none_of(a.output(), has_unnamed_open_size);
}

}  // namespace

Result<Model> read_model(const std::string& name, const InputFiles& files, const ReadOptions& options,
                         std::shared_ptr<const onnx::Source>& source, Diagnostics& diagnostics) {
  if (options.graph_only && !options.weights_optional) {
    return error("weights-needed", "an ONNX model cannot be converted without its weights")
        .with(remedy::read_weights());
  }
  // Only ONNX output has a use for the file's own bytes.
  std::optional<Bytes> bytes;
  if (options.whole_ops) bytes = TRY(files.read(name, limits::kWeightBytes));
  ParsedFile parsed = TRY(bytes ? parse_file(*bytes, name, files, options) : parse_for_reading(name, files, options));
  if (options.keeps_int8) parsed.int8_weights = detach_int8_weights(*parsed.model.mutable_graph());
  const bool is_ours = parsed.model.producer_name() == onnx::kProducer;
  const bool was_edited = onnx::remove_seal(parsed.model) && bytes && !onnx::has_true_seal(*bytes);
  const auto read = std::make_shared<onnx::Source>();
  const std::optional<int64_t> wanted = options.whole_ops ? options.whole_ops->opset : std::nullopt;
  read->opset = wanted.value_or(std::max(parsed.opset, onnx::kOldestWrittenOpset));
  read->frame = frame_of(parsed.model, parsed.opset, read->opset);
  if (!is_ours || was_edited || parsed.external_bytes > 0 || parsed.opset != read->opset) bytes.reset();

  Model model = TRY(read_at_given_or_guessed_size(options, diagnostics, [&](std::optional<int64_t> open_size) {
    return read_graph(parsed, options, *read, diagnostics, open_size);
  }));
  if (have_same_ports(parsed.model.graph(), read->frame.graph())) read->own_file = bytes;
  if (is_ours)
    model.is_resizable = onnx::entry_in(parsed.model.graph().metadata_props(), onnx::kResizableEntry) == "true";
  model.source.format = "onnx";
  model.source.weight_bytes = parsed.weight_bytes;
  model.source.model_bytes = files.sizes.at(name) - (parsed.weight_bytes - parsed.external_bytes);
  set_recipe(model, std::string(onnx::entry_in(parsed.model.metadata_props(), onnx::kRecipeEntry)));
  TRY(take_characters(onnx::entry_in(parsed.model.metadata_props(), "character"), model));
  source = read;
  return model;
}

}  // namespace pdopt::from_onnx
