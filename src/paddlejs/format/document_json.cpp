#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {
namespace {

void write_slots(JsonWriter& json, std::string_view key, const Slots& slots) {
  json.key(key).begin_object();
  for (const Slot& slot : slots) json.key(slot.name).value(slot.tensors);
  json.end_object();
}

void write_op(JsonWriter& json, const RuntimeOp& op) {
  json.begin_object().field("type", op.type);
  write_slots(json, "inputs", op.inputs);
  write_slots(json, "outputs", op.outputs);
  json.key("attrs").begin_object().fields(op.attrs);
  if (!op.fused.empty()) json.field("fuse_opt", fuse_opt_json(op));
  json.end_object().end_object();
}

void write_var(JsonWriter& json, const Var& var, bool inline_data) {
  json.key(var.name)
      .begin_object()
      .field("name", var.texture())
      .field("shape", var.shape)
      .field("persistable", var.persistable);
  if (inline_data && var.data) json.field("data", Floats(var.data->floats().begin(), var.data->floats().end()));
  json.end_object();
}

void write_named_shape(JsonWriter& json, const NamedShape& tensor) {
  json.value(Attributes{{"name", tensor.name}, {"shape", tensor.shape}});
}

void write_outputs(JsonWriter& json, const Document& document) {
  if (document.multi_outputs.empty()) return;
  json.key("multiOutputs").begin_array();
  for (const NamedShape& output : document.multi_outputs) write_named_shape(json, output);
  json.end_array();
  if (document.post_ops.empty()) return;
  json.key("postOps").begin_array();
  for (const PostOp& op : document.post_ops) {
    json.begin_object().field("type", op.type).key("inputs").begin_object();
    for (const auto& [slot, tensor] : op.inputs) write_named_shape(json.key(slot), tensor);
    json.end_object();
    write_slots(json, "outputs", {{"Out", {op.result}}});
    json.key("attrs").value(op.attrs).end_object();
  }
  json.end_array();
}

}  // namespace

RawJson fuse_opt_json(const RuntimeOp& op) {
  JsonWriter json;
  json.begin_object();
  for (const auto& [key, attrs] : op.fused) json.key(key).value(attrs);
  return json.end_object().raw();
}

Bytes document_json(const Document& document) {
  JsonWriter json;
  const int64_t chunks = document.chunk_count.value_or(0);
  json.begin_object().field("chunkNum", chunks).field("dataLayout", document.channels_last ? "nhwc" : "nchw");
  if (const std::optional<Shape>& feed = document.feed_shape) {
    json.key("feedShape").value(Attributes{{"fc", (*feed)[1]}, {"fh", (*feed)[2]}, {"fw", (*feed)[3]}});
  }
  json.fields(document.other_keys);
  write_outputs(json, document);
  json.key("ops").begin_array();
  for (const RuntimeOp& op : document.ops) write_op(json, op);
  json.end_array().key("vars").begin_object();
  for (const Var& var : document.vars()) write_var(json, var, chunks == 0);
  return Bytes::copy_of(json.end_object().end_object().text());
}

}  // namespace pdopt::paddlejs
