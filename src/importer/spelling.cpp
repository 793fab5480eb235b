#include "importer/spelling.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "importer/expansions.h"
#include "ir/hash_tables.h"
#include "ops/op_def.h"

namespace pdopt {
namespace {

struct Alias {
  Word canonical;
  Word others;
};

constexpr std::array kAliases = std::to_array<Alias>({
    {"assign", "share_data memcpy"},
    {"batch_norm", "batchnorm sync_batch_norm"},
    {"bilinear_interp_v2", "bilinear_interp"},
    {"clip", "brelu"},
    {"concat", "concat_mul"},
    {"conv2d", "depthwise_conv2d conv2d_depthwise"},
    {"conv2d_transpose", "depthwise_conv2d_transpose"},
    {"fill_any_like", "fill_zeros_like fill_zeros_like2"},
    {"flatten2", "flatten"},
    {"gather", "index_select"},
    {"leaky_relu", "leakyRelu"},
    {"matmul_v2", "matmul bmm"},
    {"multiclass_nms", "multiclass_nms2 multiclass_nms3"},
    {"nearest_interp_v2", "nearest_interp"},
    {"pool2d", "pool2d_max pool2d_avg max_pool2d_with_index"},
    {"reduce_max", "reduce_amax"},
    {"reduce_mean", "mean"},
    {"reduce_min", "reduce_amin"},
    {"reshape2", "reshape"},
    {"shuffle_channel", "channel_shuffle"},
    {"slice", "strided_slice"},
    {"squeeze2", "squeeze"},
    {"swish", "silu"},
    {"tile", "expand"},
    {"transpose2", "transpose"},
    {"unsqueeze2", "unsqueeze"},
    {"unstack", "unbind"},
});

constexpr std::string_view kNoiseNames =
    "is_test with_quant_attr exhaustive_search workspace_size_MB x_data_format y_data_format momentum "
    "trainable_statistics seed fix_seed infer_flags inplace in_place place_type interp_method out_d in_dtype "
    "input_size scale_x scale_y scale_out padding_weights fuse_alpha fuse_beta struct_name stop_gradient "
    "head_number overwrite name";

bool is_blank(const Attribute& value) { return is_one_of(value.text(), R"(false 0 "" [] null {})"); }

// Two paddings stand for both ends of each side.
void respell_window(Attributes& attrs) {
  const Ints paddings = attrs.get_or("paddings", Ints{});
  if (paddings.size() == 2) attrs.set("paddings", Ints{paddings[0], paddings[0], paddings[1], paddings[1]});
  if (attrs.get_or("padding_algorithm", std::string()) == "VALID") {
    attrs.erase("padding_algorithm");
    attrs.erase("paddings");
  }
}

void respell_pool(Word original, OpSpec& spec) {
  Attributes& attrs = spec.attrs;
  if (original != "pool2d") attrs.set("pooling_type", original == "pool2d_avg" ? "avg" : "max");
  if (original == "pool2d_avg") attrs.set("exclusive", false);
  const bool adaptive = attrs.get_or("adaptive", false);
  const bool global = attrs.get_or("global_pooling", false) ||
                      (adaptive && !spec.input("KsizeTensor") && attrs.get_or("ksize", Ints{}) == Ints{1, 1});
  if (!global && !adaptive) return;
  for (const auto* name : {"strides", "paddings", "padding_algorithm", "exclusive", "ceil_mode"}) attrs.erase(name);
  if (!global) return;
  attrs.erase("ksize");
  attrs.erase("adaptive");
  attrs.set("global_pooling", true);
}

void respell_resize(Word original, OpSpec& spec) {
  Attributes& attrs = spec.attrs;
  const Floats scale = attrs.get_or("scale", Floats{});
  const bool has_scale = !scale.empty() && std::ranges::all_of(scale, [](double each) { return each > 0; });
  const Ints size{attrs.get_or<int64_t>("out_h", -1), attrs.get_or<int64_t>("out_w", -1)};
  if (!has_scale) attrs.erase("scale");
  if (!has_scale && !spec.input("Scale") && size[0] > 0 && size[1] > 0) attrs.set("size", size);
  if (!original.ends_with("_v2") && (has_scale || spec.input("Scale"))) attrs.set("ratio_from_size", true);
  attrs.erase("out_h");
  attrs.erase("out_w");
}

// `value` is a float32, so Paddle also writes it as text, which wins.
void respell_fill(Attributes& attrs) {
  const std::string text = attrs.get_or("str_value", std::string());
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (end != text.c_str()) attrs.set("value", value);
  attrs.erase("str_value");
}

void rename_slot(OpSpec& spec, Word from, Word to) {
  for (Operand& operand : spec.inputs) {
    if (operand.slot == from) operand.slot = to;
  }
}

void respell_particulars(Word original, OpSpec& spec) {
  Attributes& attrs = spec.attrs;
  const Word type = spec.spelling;
  if (type.starts_with("conv2d") || type == "pool2d") respell_window(attrs);
  if (type == "pool2d") respell_pool(original, spec);
  if (type.ends_with("_interp_v2")) respell_resize(original, spec);
  if (type.starts_with("fill_")) respell_fill(attrs);
  if (type == "rnn") attrs.erase("dropout_prob");
  if (type == "reshape2") attrs.rename("new_shape", "shape");
  if (type.starts_with("reduce_")) attrs.erase("out_dtype");
  if (original == "channel_shuffle") attrs.rename("groups", "group");
  if (original == "index_select") attrs.rename("dim", "axis");
  if (original == "mean") attrs.set("reduce_all", true);
  if (type == "transpose2") {
    Ints order = attrs.get_or("axis", Ints{});
    for (int64_t& axis : order) axis += axis < 0 ? std::ssize(order) : 0;
    attrs.set("axis", order);
  }
  if (original == "brelu") {
    attrs.rename("t_min", "min");
    attrs.rename("t_max", "max");
  }
  if (original == "expand") {
    attrs.rename("expand_times", "repeat_times");
    rename_slot(spec, "ExpandTimes", "RepeatTimes");
    rename_slot(spec, "expand_times_tensor", "repeat_times_tensor");
  }
  if (type == "concat") {
    for (const auto* slot : {"Y", "Z", "M"}) rename_slot(spec, slot, "X");
  }
}

}  // namespace

Word canonical_type(Word type) {
  static const NameMap<Word> canonical_by_alias = [] {
    NameMap<Word> table;
    for (const auto& [canonical, others] : kAliases) {
      for (const std::string_view other : words_of(others)) table[other] = canonical;
    }
    return table;
  }();
  const auto found = canonical_by_alias.find(type.text());
  return found == canonical_by_alias.end() ? type : found->second;
}

bool is_known_type(Word type) { return find_op_named(type) || canonical_type(type) != type || has_expansion(type); }

bool is_noise_attribute(std::string_view name) {
  static const NameSet names = [] {
    NameSet set;
    for (const std::string_view each : words_of(kNoiseNames)) set.emplace(each);
    return set;
  }();
  if (name.ends_with("_threshold")) return !is_one_of(name, "score_threshold nms_threshold");
  return name.starts_with("op_") || name.starts_with("use_") || name.starts_with("Scale_") ||
         name.starts_with("mkldnn_") || name.starts_with("onednn_") || name.starts_with("force_") ||
         names.contains(name);
}

bool is_control_flow(Word type) {
  return is_one_of(type, "while if conditional_block conditional_block_infer select_input select_output recurrent");
}

Names result_names(const OpDesc& desc) {
  Names names;
  if (!is_known_type(desc.type)) {
    for (const Slot& slot : desc.outputs) names.insert(names.end(), slot.tensors.begin(), slot.tensors.end());
    return names;
  }
  const OpDef* def = find_op_named(canonical_type(desc.type));
  for (const std::string_view wanted : words_of(def ? def->outputs : kUsualOutputs)) {
    const auto slot = std::ranges::find_if(desc.outputs, [&](const Slot& each) { return each.name.text() == wanted; });
    if (slot != desc.outputs.end()) names.insert(names.end(), slot->tensors.begin(), slot->tensors.end());
  }
  return names;
}

Status respell(OpSpec& spec) {
  const Word original = std::exchange(spec.spelling, canonical_type(spec.spelling));
  if (const OpDef* def = find_op_named(spec.spelling)) spec.type = def->type;
  rename_slot(spec, "Input", "X");
  for (const auto* slot : {"MomentumTensor", "Seed", "RoisNum"}) spec.set_input(slot, nullptr);
  spec.attrs.rename("data_layout", "data_format");

  spec.attrs.erase_if([&](Word name, const Attribute& value) {
    return is_noise_attribute(name) || (name.starts_with("fuse") && is_blank(value));
  });
  for (const auto& [name, value] : spec.attrs) {
    if (name.starts_with("fuse") && name != "fuse_relu") {
      return error("invalid-op", cat("it was fused for another device (", name, "), which is not supported"));
    }
  }
  respell_particulars(original, spec);
  return kOk;
}

}  // namespace pdopt
