#include "driver/response_json.h"

#include <array>

#include "ir/attribute_json.h"

namespace pdopt {
namespace {

void write_fate(JsonWriter& json, const Fate& fate) {
  constexpr std::array kKinds{"kept", "removed", "folded", "fused"};
  json.key("fate").begin_object().field("kind", kKinds[static_cast<size_t>(fate.kind)]);
  if (!fate.pass.empty()) json.field("pass", std::string(fate.pass));
  if (fate.into != kNoOrigin) json.field("into", fate.into);
  json.end_object();
}

void write_summary(JsonWriter& json, std::string_view key, const std::optional<Summary>& summary) {
  if (!summary) return;
  int64_t ops = 0;
  json.key(key).begin_object().field("format", summary->format).key("opCounts").begin_object();
  for (const auto& [type, count] : summary->op_counts) {
    json.field(type, count);
    ops += count;
  }
  json.end_object().field("ops", ops).field("bytes", summary->model_bytes + summary->weight_bytes);
  json.field("modelBytes", summary->model_bytes).field("weightBytes", summary->weight_bytes);
  json.field("gpuBytes", summary->gpu_bytes ? Attribute(*summary->gpu_bytes) : RawJson{"null"});
  write_tensors(json, "inputs", summary->inputs);
  write_tensors(json, "outputs", summary->outputs);
  if (!summary->nodes.empty()) {
    json.key("nodes").begin_array();
    for (const Node& node : summary->nodes) {
      json.begin_object().field("type", node.type).key("attrs").value(node.attrs);
      write_tensors(json, "inputs", node.inputs);
      write_tensors(json, "outputs", node.outputs);
      if (node.origin != kNoOrigin) json.field("origin", node.origin);
      if (node.fate) write_fate(json, *node.fate);
      json.end_object();
    }
    json.end_array();
  }
  json.end_object();
}

void write_diagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
  constexpr std::array kSeverities{"error", "warning", "info"};
  json.begin_object()
      .field("id", diagnostic.id.text())
      .field("severity", kSeverities[static_cast<size_t>(diagnostic.severity)]);
  json.field("message", diagnostic.message);
  for (const auto& [key, text] : {std::pair{"hint", &diagnostic.hint}, std::pair{"file", &diagnostic.file},
                                  std::pair{"op", &diagnostic.op}, std::pair{"tensor", &diagnostic.tensor}}) {
    if (!text->empty()) json.field(key, *text);
  }
  if (diagnostic.fixable) json.field("fixable", *diagnostic.fixable);
  if (diagnostic.values.json != Datum().json) json.field("values", RawJson{diagnostic.values.json});
  if (!diagnostic.remedies.empty()) {
    json.key("remedies").begin_array();
    for (const auto& [option, purpose, value] : diagnostic.remedies) {
      json.value(Attributes{{"purpose", purpose}, {"options", RawJson{Datum().add(option, value).json}}});
    }
    json.end_array();
  }
  json.end_object();
}

void write_verification(JsonWriter& json, const Verification& done) {
  constexpr std::array kVerdicts{"verified", "partial", "inconclusive", "lossy"};
  json.key("verification").begin_object().field("verdict", kVerdicts[static_cast<size_t>(done.verdict)]);
  json.field("difference", done.difference).field("tensors", done.tensors).field("complete", done.complete);
  if (done.half_float_error) json.field("halfFloatError", *done.half_float_error);
  json.end_object();
}

void write_precision(JsonWriter& json, PackReport report) {
  json.key("precision").begin_object().field("error", report.errors.output).field("layerError", report.errors.layer);
  json.field("input", report.inputs_are_real ? "sample" : "generated").field("complete", report.complete);
  json.field("worstInput", report.worst_input).key("tensors").begin_object();
  for (const auto width : {Width::kInt8, Width::kHalf, Width::kFloat}) {
    json.field(width_name(width), report.tensors[width]);
  }
  json.end_object()
      .field("int8Share", report.int8_share)
      .field("f32Bytes", report.float_bytes)
      .field("bytes", report.bytes)
      .end_object();
}

}  // namespace

std::string response_json(const Response& response) {
  JsonWriter json;
  json.begin_object();
  if (response.before && !response.before->file.empty()) json.field("entry", response.before->file);
  write_summary(json, "before", response.before);
  write_summary(json, "after", response.after);
  if (response.class_count) json.field("classCount", *response.class_count);
  if (response.graph) json.field("graph", *response.graph);
  if (response.recipe) json.field("recipe", *response.recipe);
  json.key("passes").begin_array();
  for (const auto& [name, description, tally] : response.passes) {
    json.value(Attributes{{"name", std::string(name)},
                          {"description", std::string(description)},
                          {"rewrites", tally.rewrites},
                          {"skipped", tally.skipped}});
  }
  json.end_array();
  if (response.verification) write_verification(json, *response.verification);
  if (response.precision) write_precision(json, *response.precision);
  json.key("diagnostics").begin_array();
  for (const Diagnostic& diagnostic : response.diagnostics) write_diagnostic(json, diagnostic);
  return std::string(json.end_array().end_object().text());
}

}  // namespace pdopt
