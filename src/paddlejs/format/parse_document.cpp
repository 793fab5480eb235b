#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/limits.h"
#include "base/ordering.h"
#include "importer/spelling.h"
#include "ir/attribute_json.h"
#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {
namespace {

Diagnostic malformed(std::string_view what) { return error("invalid-model", what); }

std::string_view key_of(const Json::Member& entry) { return {entry.name.GetString(), entry.name.GetStringLength()}; }

Result<Slots> parse_slots(const Json* object) {
  Slots slots;
  if (!object) return slots;
  if (!object->IsObject()) return malformed("its inputs and outputs must be objects");
  slots.reserve(object->MemberCount());
  for (const auto& entry : object->GetObject()) {
    Slot& slot = slots.emplace_back(Slot{Word::of(key_of(entry)), {}});
    if (!entry.value.IsArray() || !std::ranges::all_of(elements(&entry.value), &Json::IsString)) {
      return malformed(cat("its slot ", quoted(slot.name), " must be a list of tensor names"));
    }
    slot.tensors.reserve(entry.value.Size());
    for (const Json& name : elements(&entry.value)) slot.tensors.push_back(*as_string(&name));
  }
  return slots;
}

// Most of a real file's attributes mean nothing to Paddle's inference or to the runtime, and are not worth copying.
bool is_idle(const Harmless& harmless, std::string_view name, const Json& value) {
  // Harmless to Paddle, but the runtime applies them.
  const bool is_applied = name.starts_with("Scale_") && value.IsNumber() && value.GetDouble() != 1;
  return !is_applied && harmless.has(name);
}

Status parse_op_body(const Json& json, RuntimeOp& op) {
  op.inputs = TRY(parse_slots(member(&json, "inputs")));
  op.outputs = TRY(parse_slots(member(&json, "outputs")));
  const Json* attrs = member(&json, "attrs");
  if (is_truthy(attrs) && !attrs->IsObject()) return malformed("its attrs must be an object");
  op.attrs = TRY(to_attributes(attrs, is_known_type(op.type)
                                          ? KeyFilter(std::bind_front(is_idle, std::cref(Harmless::of(op.type))))
                                          : KeyFilter()));
  for (const Json& part : elements(member(&json, "sub-attrs"))) op.sub_attrs.push_back(TRY(to_attributes(&part)));
  if (const Json* fused = member(attrs, "fuse_opt")) {
    op.attrs.erase("fuse_opt");
    if (!is_truthy(fused)) return kOk;
    if (!fused->IsObject()) return malformed("its fuse_opt must be an object");
    for (const auto& entry : fused->GetObject())
      op.fused.push_back({Word::of(key_of(entry)), TRY(to_attributes(&entry.value))});
  }
  return kOk;
}

Status parse_ops(const Json* ops, Document& document) {
  if (!ops || !ops->IsArray()) return malformed("\"ops\" must be a list");
  if (ops->Size() > limits::kOps) {
    return limit_exceeded(cat("the model has ", ops->Size(), " ops; the limit is ", limits::kOps), limits::kOps);
  }
  document.ops.reserve(ops->Size());
  for (const Json& json : elements(ops)) {
    const std::optional<std::string_view> type = as_string(member(&json, "type"));
    if (!type) return malformed(cat("op number ", document.ops.size(), " has no type"));
    RuntimeOp& op = document.ops.emplace_back();
    op.type = Word::of(*type);
    if (const Status parsed = parse_op_body(json, op); !parsed) return in_op(op.type, "", parsed.problem());
  }
  return kOk;
}

Result<Tensor> parse_inline_data(const Json& data, const Var& var) {
  if (data.Size() != element_count(var.shape)) {
    return error("weights-mismatch", cat("it has ", data.Size(), " values where its shape ", var.shape, " needs ",
                                         element_count(var.shape)));
  }
  Tensor tensor({DType::kFloat32, var.shape});
  for (rapidjson::SizeType i = 0; i < data.Size(); ++i) {
    if (!data[i].IsNumber()) return malformed("its data must be a list of numbers");
    tensor.set(i, data[i].GetDouble());
  }
  return tensor;
}

Status parse_var_body(const Json& json, bool inline_data, Var& var) {
  std::optional<Ints> shape = as_ints(member(&json, "shape"));
  if (!shape) return error("invalid-shape", "its shape must be a list of whole numbers");
  var.shape = std::move(*shape);
  var.persistable = is_truthy(member(&json, "persistable"));
  // Another var's shape is checked if it turns out to be used.
  if (!var.persistable) return kOk;
  if (!is_static(var.shape)) return error("invalid-shape", cat("its shape ", var.shape, " has a negative size"));
  TRY(check_shape_limits(var.shape));
  if (const Json* data = member(&json, "data"); inline_data && !elements(data).empty()) {
    var.data = TRY(parse_inline_data(*data, var));
    var.is_inline = true;
  }
  return kOk;
}

// JavaScript visits the keys that are array indices first, in numeric order.
uint64_t visiting_rank(std::string_view key) {
  uint32_t index = 0;
  const auto [end, problem] = std::from_chars(key.data(), key.data() + key.size(), index);
  const bool is_index = problem == std::errc() && end == key.data() + key.size() && (key[0] != '0' || key.size() == 1);
  return is_index ? index : UINT32_MAX;
}

using VarEntries = std::vector<std::pair<Name, const Json*>>;

VarEntries in_visiting_order(const Json& vars) {
  VarEntries entries;
  ByName<size_t> places;  // From 1. A repeated key keeps its first place and its last value.
  for (const auto& entry : vars.GetObject()) {
    const Name name = key_of(entry);
    if (places[name] == 0) {
      entries.emplace_back(name, nullptr);
      places[name] = entries.size();
    }
    entries[places[name] - 1].second = &entry.value;
  }
  const auto rank_of = [](const auto& entry) { return visiting_rank(entry.first); };
  if (!std::ranges::is_sorted(entries, {}, rank_of)) sort_by(entries, rank_of);
  return entries;
}

Result<VarEntries> list_vars(const Json* vars) {
  if (vars && vars->IsObject()) return in_visiting_order(*vars);
  if (!vars || !vars->IsArray()) return malformed("\"vars\" must be an object or a list");
  VarEntries entries;
  for (const Json& json : elements(vars)) {
    const std::optional<std::string_view> name = as_string(member(&json, "name"));
    if (!name) return malformed(cat("var number ", entries.size(), " has no name"));
    entries.emplace_back(*name, &json);
  }
  return entries;
}

Status parse_vars(const Json* vars, Document& document) {
  const VarEntries entries = TRY(list_vars(vars));
  document.mutable_vars().reserve(entries.size());
  for (const auto& [name, json] : entries) {
    Var var{.name = name};
    if (const auto texture = as_string(member(json, "name")); texture && texture != name.str())
      var.borrowed_texture = *texture;
    const Status parsed = parse_var_body(*json, document.chunk_count.value_or(0) == 0, var);
    if (!parsed) return in_tensor(name, parsed.problem());
    document.add_var(std::move(var));
  }
  return kOk;
}

Result<NamedShape> parse_named_shape(const Json& json) {
  const std::optional<std::string_view> name = as_string(member(&json, "name"));
  const std::optional<Ints> shape = as_ints(member(&json, "shape"));
  if (!name || !shape || !is_static(*shape) || !check_shape_limits(*shape)) {
    return malformed("each tensor of multiOutputs and postOps needs a name and a valid shape");
  }
  return NamedShape{*name, *shape};
}

Result<PostOp> parse_post_op(const Json& json) {
  const Json* inputs = member(&json, "inputs");
  if (!inputs || !inputs->IsObject()) return malformed("each of postOps needs inputs");
  const std::span<const Json> results = elements(member(member(&json, "outputs"), "Out"));
  PostOp op{.type = Word::of(as_string(member(&json, "type")).value_or("")),
            .result = Name(as_string(results.empty() ? nullptr : results.data()).value_or("detections"))};
  op.attrs = TRY(to_attributes(member(&json, "attrs")));
  for (const auto& entry : inputs->GetObject())
    op.inputs.emplace_back(Word::of(key_of(entry)), TRY(parse_named_shape(entry.value)));
  return op;
}

Status parse_header(const Json& json, Document& document) {
  if (const Json* count = member(&json, "chunkNum"); count && !count->IsNull()) {
    document.chunk_count = as_int(count);
    if (document.chunk_count.value_or(-1) < 0) return malformed("chunkNum must be a whole number, zero or more");
  }
  if (const Json* feed = member(&json, "feedShape"); is_truthy(feed)) {
    const auto size = [&](std::string_view key) { return as_int(member(feed, key)).value_or(0); };
    document.feed_shape = Shape{1, member(feed, "fc") ? size("fc") : 3, size("fh"), size("fw")};
    if (std::ranges::min(*document.feed_shape) < 1)
      return error("invalid-shape", "the sizes in feedShape must be positive");
  }
  document.channels_last = as_string(member(&json, "dataLayout")) == "nhwc";
  for (const Json& output : elements(member(&json, "multiOutputs"))) {
    document.multi_outputs.push_back(TRY(parse_named_shape(output)));
  }
  for (const Json& op : elements(member(&json, "postOps"))) document.post_ops.push_back(TRY(parse_post_op(op)));
  const auto is_known = [](std::string_view key, const Json&) {
    return is_one_of(key, "ops vars chunkNum feedShape dataLayout multiOutputs postOps packedVars");
  };
  document.other_keys = TRY(to_attributes(&json, is_known));
  return kOk;
}

}  // namespace

bool is_paddlejs_model(const Json& json) { return member(&json, "ops") && member(&json, "vars"); }

Result<Document> parse_document(const Json& json) {
  Document document;
  TRY(parse_header(json, document));
  TRY(parse_ops(member(&json, "ops"), document));
  // A packed model keeps its vars where the stock loader cannot find them.
  TRY(parse_vars(member(&json, member(&json, "packedVars") ? "packedVars" : "vars"), document));
  return document;
}

}  // namespace pdopt::paddlejs
