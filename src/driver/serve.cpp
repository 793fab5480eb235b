// Requests and responses as JSON, in the shapes that js/types.ts declares. JavaScript has checked the options' types.
#include <algorithm>
#include <array>

#include "driver/admission.h"
#include "driver/commands.h"
#include "driver/compare.h"
#include "driver/lean.h"
#include "driver/session.h"
#include "driver/targets.h"
#include "ir/attribute_json.h"

namespace pdopt {
namespace {

Names names_in(const Json* list) {
  Names names;
  for (const Json& name : elements(list)) names.emplace_back(as_string(&name).value_or(""));
  return names;
}

std::vector<Shape> shapes_in(const Json* samples) {
  std::vector<Shape> shapes;
  for (const Json& sample : elements(samples)) {
    shapes.push_back(as_ints(member(&sample, "shape")).value_or(Shape{as_int(member(&sample, "length")).value_or(0)}));
  }
  return shapes;
}

// The samples arrive end to end, in one tensor.
std::vector<Tensor> split_samples(const Tensor& joined, const std::vector<Shape>& shapes) {
  std::vector<Tensor> samples;
  size_t start = 0;
  for (const Shape& shape : shapes) {
    const TensorType type{DType::kFloat32, shape};
    start += samples.emplace_back(type, joined.bytes().slice(start, byte_size(type))).bytes().size();
  }
  return samples;
}

Status read_options(const Json& json, Request& request) {
  const auto flag = [&](std::string_view key) { return is_truthy(member(&json, key)); };
  for (const Json& file : elements(member(&json, "files"))) {
    request.files.sizes.emplace(as_string(member(&file, "name")).value_or(""),
                                as_int(member(&file, "size")).value_or(0));
  }
  request.entry = as_string(member(&json, "entry")).value_or("");
  const Attributes input_shapes = TRY(to_attributes(member(&json, "inputShapes")));
  for (const auto& [name, shape] : input_shapes) {
    if (const Ints* sizes = shape.get_if<Ints>()) request.read.input_shapes[name.str()] = *sizes;
  }
  const Attributes input_values = TRY(to_attributes(member(&json, "inputValues")));
  for (const auto& [name, values] : input_values)
    request.read.input_values[name.str()] = input_values.get_or(name, Floats{});
  request.recipe_changes = TRY(to_attributes(member(&json, "recipe")));
  request.read.outputs = names_in(member(&json, "outputs"));
  request.read.graph_only = flag("graphOnly");
  request.read.every_chunk = flag("everyChunk");
  request.read.list_nodes = flag("nodes");
  request.format = as_string(member(&json, "format")).value_or(request.format);
  if (kIsLean && (request.format != "paddlejs" || flag("cpuFallback") || flag("graph"))) return needs_full_core();
  if (request.format == "onnx")
    request.read.onnx_output = {as_int(member(&json, "opset")), as_string(member(&json, "target")) == "miniprogram"};
  request.read.keep_dynamic = target_for(request)->facts().keeps_open_sizes;
  request.read.params_file = as_string(member(&json, "params")).value_or("");
  request.cpu_fallback = flag("cpuFallback");
  if (flag("oldRuntime")) request.runtime = paddlejs::Runtime::kOld;
  request.verify = flag("verify");
  request.prints_graph = flag("graph");
  request.precision = width_named(as_string(member(&json, "precision")).value_or("")).value_or(request.precision);
  if (const Json* error = member(&json, "maxError"); error && error->IsNumber()) request.max_error = error->GetDouble();
  request.most_answer_values = as_int(member(&json, "mostAnswerValues"));
  request.package_bytes = as_int(member(&json, "packageBytes"));
  if (const std::optional<int64_t> bytes = as_int(member(&json, "chunkBytes"))) request.chunk_bytes = *bytes;
  for (const Name type : names_in(member(&json, "allowOp"))) request.allowed_ops.insert(type.str());
  if (!request.samples.empty())
    request.samples = split_samples(request.samples.front(), shapes_in(member(&json, "samples")));
  const std::vector<Pass> passes = all_passes();
  for (const std::string_view name : names_in(member(&json, "disable"))) {
    const auto pass = std::ranges::find(passes, name, &Pass::name);
    if (pass == passes.end() || pass->required) {
      Names optional;
      for (const Pass& each : passes) {
        if (!each.required) optional.emplace_back(each.name);
      }
      return error("wrong-option",
                   pass == passes.end() ? cat("there is no pass ", quoted(name))
                                        : cat("the pass ", name, " cannot be turned off"),
                   cat("These can be turned off: ", optional, "."));
    }
    request.disabled_passes.emplace(name);
  }
  return kOk;
}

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
  json.end_object().field("f32Bytes", report.float_bytes).field("bytes", report.bytes).end_object();
}

std::string response_json(const Response& response) {
  JsonWriter json;
  json.begin_object();
  if (response.before && !response.before->file.empty()) json.field("entry", response.before->file);
  write_summary(json, "before", response.before);
  write_summary(json, "after", response.after);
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

std::string passes_json() {
  JsonWriter json;
  json.begin_object().key("diagnostics").begin_array().end_array().key("passes").begin_array();
  for (const Pass& pass : all_passes()) {
    json.value(Attributes{
        {"name", std::string(pass.name)}, {"description", std::string(pass.description)}, {"required", pass.required}});
  }
  return std::string(json.end_array().end_object().text());
}

Result<Reply> dispatch(std::string_view options_json, Request& request) {
  const rapidjson::Document options = TRY(parse_json(options_json));
  TRY(read_options(options, request));
  const std::string_view command = as_string(member(&options, "command")).value_or("");
  if (command == "passes") return Reply{passes_json(), {}};
  if (command == "compare") return Reply{TRY(compare_answers(options, request.files)), {}};
  // JavaScript asks first, before it reads large samples.
  if (const Json* withheld = member(&options, "withheldSamples")) {
    TRY(admit_samples(command, request, shapes_in(withheld)));
    return Reply{response_json({}), {}};
  }
  if (request.read.keep_dynamic) TRY(admit_samples(command, request, shapes_in(member(&options, "samples"))));
  Response response = command == "optimize"        ? optimize(request)
                      : command == "openEvaluator" ? open_session(request)
                      : command == "predict"       ? predict(request)
                      : command == "inspect"       ? inspect(request)
                      : command == "check"         ? check(request)
                                                   : run_evaluator(request);
  return Reply{response_json(response), std::move(response.files)};
}

}  // namespace

Reply serve(std::string_view options_json, Request request) {
  Result<Reply> reply = dispatch(options_json, request);
  if (!has_session()) forget_names();
  return reply ? std::move(*reply) : Reply{response_json({.diagnostics = {reply.problem()}}), {}};
}

}  // namespace pdopt
