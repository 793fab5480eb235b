#include "paddlejs/write/writer.h"

#include <algorithm>

#include "ops/op_def.h"
#include "paddlejs/faults/faults.h"
#include "paddlejs/faults/value_faults.h"
#include "paddlejs/format/chunks.h"
#include "paddlejs/format/stamp.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/activation_chain.h"
#include "paddlejs/runtime/shared_textures.h"
#include "paddlejs/runtime/textures.h"
#include "paddlejs/write/earlier_names.h"
#include "paddlejs/write/schedule.h"
#include "paddlejs/write/spell_op.h"

namespace pdopt::paddlejs {
namespace {

constexpr size_t kManyOps = 5000;

bool is_fetch(const Use& use) { return use.op->type == ops::fetch && !use.op->def; }

class DocumentWriter {
 public:
  DocumentWriter(const Model& model, const WriteOptions& options, Document& document)
      : graph_(model.graph),
        options_(options),
        document_(document),
        tensors_(model, document),
        joins_outputs_(model.lists_outputs || model.graph.outputs().size() > 1) {}

  void write() {
    if (!joins_outputs_) reserve_output_name();
    for (const Op* op : graph_.sorted_ops()) {
      if (needs_no_op(*op)) {
        tensors_.alias(op->result(), op->input());
      } else if (!op->fused) {
        write_op(*op);
      }
    }
    const Name answer = joins_outputs_ ? join_outputs() : single_output();
    meet_scheduling_rules(document_, tensors_);
    document_.ops.insert(document_.ops.begin(), RuntimeOp{{kFeedType, {{"X", {"feed"}}}, {{"Out", {kInputName}}}}});
    document_.ops.push_back({{kFetchType, {{"X", {answer}}}, {{"Out", {"fetch"}}}}});
  }

 private:
  bool needs_no_op(const Op& op) const {
    if (!has_trait(&op, Trait::kReshapes) || !op.unknown_attrs.empty()) return false;
    const std::vector<Use>& uses = op.result()->uses;
    if (uses.size() == 1 && uses.front().op->fused) return false;
    // `connect` flattens its inputs anyway, and no recorded shape can have more than four dimensions.
    const bool only_output = std::ranges::all_of(uses, is_fetch) && (joins_outputs_ || op.result()->rank() > 4);
    return only_output || is_free_reshape(op) || is_absorbed_flatten(op);
  }

  void reserve_output_name() {
    const Op* fetch = graph_.outputs().front();
    const Value* value = fetch->input();
    while (value->producer && needs_no_op(*value->producer)) value = value->producer->input();
    // The runtime answers with the last result of the last op.
    const Op* last = value->producer;
    ends_in_op_ = last && value == last->results.back() &&
                  (has_spelling(last->type) || value->shape() == fetch->input()->shape());
    tensors_.reserve(output_name(fetch), ends_in_op_ ? value : nullptr);
  }

  void write_op(const Op& op) {
    const size_t first_written = document_.ops.size();
    // A shader of the user's own sees the shapes as they are.
    const bool is_registered = !has_spelling(op.type);
    ActivationChain chain(op, options_.runtime);
    Values results = op.results;
    while (results.size() == 1 && results[0]->uses.size() == 1 && results[0]->uses[0].op->fused) {
      const Op& next = *results[0]->uses[0].op;
      chain.try_append(next);
      results = next.results;
    }
    tensors_.begin_op(results.back());
    RuntimeOp spelled = spell_op(op, tensors_, document_);
    if (is_registered) spelled.type = registered_type(op, options_.allowed_ops);
    chain.write_to(spelled);
    if (op.def && op.type == ops::conv2d) guard_against_packing(op, spelled);
    for (size_t i = 0; i < results.size(); ++i) {
      const Word slot = op.def ? "Out" : op.result_slots[i];
      if (spelled.outputs.empty() || spelled.outputs.back().name != slot) spelled.outputs.push_back({slot, {}});
      spelled.outputs.back().tensors.push_back(tensors_.define(results[i], is_registered));
    }
    document_.ops.push_back(std::move(spelled));
    for (RuntimeOp& written : std::span(document_.ops).subspan(first_written)) written.origin = op.origin;
  }

  Name single_output() {
    const Value* value = graph_.outputs().front()->input();
    Name name = tensors_.any_rank(value);
    const Shape shape = value->rank() > 4 ? document_.find_var(name)->shape : with_leading_ones(value->shape(), 1);
    if (ends_in_op_) return tensors_.shaped(value, shape);
    Name copy = tensors_.define_reserved(shape);
    document_.ops.push_back(copying_op(name, copy));
    return copy;
  }

  int64_t values_in(std::span<const Name> tensors) const {
    int64_t count = 0;
    for (const Name name : tensors) count += element_count(document_.find_var(name)->shape);
    return count;
  }

  // As many as a shader can read, or fewer if only then their values fill a texture exactly.
  ptrdiff_t parts_to_join(std::span<const Name> parts) const {
    if (parts.size() <= kPromisedTextureUnits) return std::ssize(parts);
    ptrdiff_t count = kPromisedTextureUnits;
    while (count > 2 && !flat_shape(values_in(parts.first(count)))) --count;
    return count;
  }

  // One shader reads only so many textures, so a long list is joined in parts.
  Name join_outputs() {
    Names parts;
    for (const Op* fetch : graph_.outputs()) {
      document_.multi_outputs.push_back({output_name(fetch), with_leading_ones(fetch->input()->shape(), 1)});
      parts.push_back(tensors_.any_rank(fetch->input()));
    }
    do {
      const auto end = parts.begin() + parts_to_join(parts);
      const Names joined(parts.begin(), end);
      const int64_t count = values_in(joined);
      // The runtime ignores what follows the last output, so the final texture can have values to spare.
      const Shape roomy{1, 1, count / kTextureSide + 1, kTextureSide};
      const Shape shape = flat_shape(count).value_or(end == parts.end() ? roomy : Shape{1, 1, 1, count});
      parts.erase(parts.begin() + 1, end);
      parts[0] = tensors_.named("connect_result", {shape[2], shape[3]});
      document_.ops.push_back({{kConnectType, {{"X", joined}}, {{"Out", {parts[0]}}}}});
    } while (parts.size() > 1);
    return parts[0];
  }

  const Graph& graph_;
  const WriteOptions& options_;
  Document& document_;
  TensorTable tensors_;
  bool joins_outputs_;
  bool ends_in_op_ = false;
};

// Reading an op may spell it out with constants.
const Var* first_new_weight(const Document& document) {
  const auto found = std::ranges::find_if(document.vars(), [](const Var& var) { return var.data.has_value(); });
  return found == document.vars().end() ? nullptr : &*found;
}

Summary summarize(const Model& model, const Document& document, const Bytes& json, bool with_nodes) {
  Summary summary{.format = "paddlejs",
                  .op_counts = count_ops(document),
                  .model_bytes = static_cast<int64_t>(json.size()),
                  .gpu_bytes = texture_bytes(document)};
  for (const Var& var : document.vars()) {
    if (var.persistable && document.chunk_count != 0) summary.weight_bytes += byte_size({DType::kFloat32, var.shape});
  }
  describe_interface(model.graph, summary);
  for (NamedType& output : summary.outputs) output.type.dtype = DType::kFloat32;
  summary.inputs.front() = {kInputName, {DType::kFloat32, document.feed_shape.value_or(Shape{})}};
  // The graph ends at what the post op reads, but the application gets the post op's result.
  if (!document.post_ops.empty()) summary.outputs = {document.post_ops.back().named_result()};
  if (with_nodes) summary.nodes = list_nodes(document);
  return summary;
}

}  // namespace

std::optional<Written> write_model(const Model& model, const WriteOptions& options, Diagnostics& diagnostics) {
  Document document;
  document.feed_shape = with_leading_ones(model.graph.inputs().front()->shape(), 4);
  document.channels_last = options.channels_last;
  document.post_ops = options.post_ops;
  document.other_keys = model.kept_keys;
  DocumentWriter(model, options, document).write();
  if (const Var* added = model.has_weights ? nullptr : first_new_weight(document)) {
    diagnostics.push_back(about_tensor(
        added->name,
        error("weights-needed", cat("the existing chunks have no place for the new weight ", quoted(added->name)),
              "Give the weights too.")));
    return std::nullopt;
  }
  if (options.earlier_output) keep_earlier_names(*options.earlier_output, document);
  const int64_t shared_textures = options.shares_textures ? share_textures(document) : 0;
  OutputFiles chunks = options.inline_weights ? OutputFiles() : write_chunks(document, options.chunk_bytes);
  for (Var& var : document.mutable_vars()) var.is_inline = options.inline_weights;
  document.chunk_count = model.has_weights ? std::ssize(chunks) : options.existing_chunks;
  const auto hashes = model.has_weights ? hashes_of(chunks) : stamp_in(model.kept_keys).value_or(Stamp()).chunk_hashes;
  set_stamp(document.other_keys, {hashes, model.is_resizable.value_or(false)});
  // Lowering aims at what the runtime does right; this is the proof that it got there.
  Diagnostics problems = find_faults(document, {}, options.allowed_ops, options.runtime);
  for (Diagnostic& problem : problems) {
    problem.id = "unsupported-op";
    problem.hint = model.has_weights ? "" : "Give the weights too.";
    problem.remedies = {remedy::cut_before()};
    if (model.has_weights)
      problem = problem.with(remedy::smaller_input()).with(remedy::write_onnx()).with(remedy::run_on_cpu());
  }
  std::ranges::copy(problems, std::back_inserter(diagnostics));
  if (!problems.empty()) return std::nullopt;
  std::ranges::copy(find_half_float_overflow(document), std::back_inserter(diagnostics));

  if (document.ops.size() > kManyOps) {
    diagnostics.push_back(warning("too-many-ops", cat("the runtime calls itself once for each of the ",
                                                      document.ops.size(), " ops, which may overflow the stack"))
                              .with(remedy::write_onnx()));
  }

  const Bytes json = document_json(document);
  Written written{{{"model.json", {json}}}, summarize(model, document, json, options.list_nodes)};
  written.rewrites[kShareTextures.name] = shared_textures;
  std::ranges::move(chunks, std::back_inserter(written.files));
  return written;
}

}  // namespace pdopt::paddlejs
