#include "paddlejs/format/unfuse.h"

#include <cstdlib>

#include "importer/spelling.h"
#include "ops/op_def.h"

namespace pdopt::paddlejs {
namespace {

// Where a file leaves an attribute out, it has always run with the runtime's default rather than Paddle's.
void add_runtime_defaults(Word type, Attributes& attrs) {
  const auto add = [&](Word name, Attribute value) {
    if (!attrs.find(name)) attrs.add(name, std::move(value));
  };
  if (type == "pow") add("factor", 2.0);
  if (type == "pool2d") add("pooling_type", "avg");
  if (type == "dropout") add("dropout_implementation", "upscale_in_train");
}

// Some numbers have to be written as text to reach a shader intact; see shader_number().
void read_numbers_in_text(Attributes& attrs) {
  for (const auto& [name, value] : attrs) {
    const auto* text = value.get_if<std::string>();
    if (!text || text->empty() || !is_one_of(name, "scale bias value epsilon threshold offset slope alpha factor"))
      continue;
    char* end = nullptr;
    const double number = std::strtod(text->c_str(), &end);
    if (end == text->c_str() + text->size()) attrs.set(name, number);
  }
}

Status add_activation(Word name, Attributes attrs, UnfusedOp& unfused) {
  const Word type = name == "prelu" ? "relu" : canonical_type(name);
  const OpDef* def = find_op_named(type);
  if (type != "dropout" && (!def || !overlap(def->traits, Trait::kPointwise))) {
    return error("invalid-op", cat(quoted(name), " is fused onto it, but is not an activation"));
  }
  add_runtime_defaults(type, attrs);
  read_numbers_in_text(attrs);
  unfused.activations.push_back({.attrs = std::move(attrs), .spelling = type});
  return kOk;
}

// "conv2d-elementwise_add-leaky_relu": a convolution, its bias in Y, and activations.
Status split_hyphenated(Word type, const std::vector<Attributes>& sub_attrs, UnfusedOp& unfused) {
  const auto attrs_of = [&](size_t part) { return part < sub_attrs.size() ? sub_attrs[part] : Attributes(); };
  if (attrs_of(1).get_or<int64_t>("axis", 1) != 1) return error("invalid-op", "its addition is not along the channels");
  unfused.op.type = "conv2d";
  for (const auto& [name, value] : attrs_of(0)) unfused.op.attrs.set(name, value);
  for (Slot& slot : unfused.op.inputs) {
    if (slot.name == "Y") slot.name = "Bias";
  }
  const std::vector<std::string_view> parts = words_of(type, '-');
  for (size_t part = 2; part < parts.size(); ++part)
    TRY(add_activation(Word::of(parts[part]), attrs_of(part), unfused));
  return kOk;
}

// From Paddle-Lite: `act_type`, with the activation's attributes under prefixed names. `fuse_relu` wins over it.
Status split_convolution(UnfusedOp& unfused) {
  Attributes& attrs = unfused.op.attrs;
  const std::string name = attrs.get_or("fuse_relu", false) ? "relu" : attrs.get_or("act_type", std::string());
  Attributes own;
  const std::string prefix = name + "_";
  for (const auto& [key, value] : attrs) {
    if (!name.empty() && key.text().starts_with(prefix)) own.add(key.without_first(prefix.size()), value);
  }
  attrs.erase_if([](Word key, const Attribute&) {
    return is_one_of(key, "fuse_relu act_type with_act leaky_relu_alpha") || key.starts_with("hard_s");
  });
  // Our own spellings of a convolution; see write/spell_op.cpp.
  if (Ints strides = attrs.get_or("strides", Ints{}); strides.size() == 3)
    attrs.set("strides", Ints{strides[0], strides[1]});
  if (const Attribute* paddings = attrs.find("paddings"); paddings && *paddings == RawJson{R"(["0",1])"})
    attrs.set("paddings", Ints{0, 1});
  return name.empty() ? Status(kOk) : add_activation(Word::of(name), std::move(own), unfused);
}

}  // namespace

Result<UnfusedOp> unfuse(RuntimeOp op) {
  const Word type = op.type;
  UnfusedOp unfused{std::move(static_cast<OpDesc&>(op)), {}};
  OpDesc& plain = unfused.op;
  std::erase_if(plain.inputs, [](const Slot& slot) { return slot.name == kAnchorSlot; });
  if (type == "conv2d-elementwise_add" || type.starts_with("conv2d-elementwise_add-") ||
      type == "conv2d_elementwise_add") {
    TRY(split_hyphenated(type, op.sub_attrs, unfused));
  }
  if (!is_known_type(plain.type)) {  // Whether its shader applies them is not ours to say.
    if (!op.fused.empty()) plain.attrs.add("fuse_opt", fuse_opt_json(op));
    return unfused;
  }
  add_runtime_defaults(type, plain.attrs);
  read_numbers_in_text(plain.attrs);
  if (canonical_type(plain.type).starts_with("conv2d")) TRY(split_convolution(unfused));
  if (type.starts_with("reduce_") && plain.attrs.find("axis")) {
    plain.attrs.find("dim") ? plain.attrs.erase("axis") : plain.attrs.rename("axis", "dim");
  }
  // See split_divisor().
  if (const Attribute* num = plain.attrs.find("num");
      type == "split" && num && num->get_if<std::string>() && plain.attrs.get_or("sections", Ints{}).size() > 1)
    plain.attrs.set("num", 0);
  if (type == "cast" && plain.attrs.get_or(kStaysFloat, false)) {
    plain.type = "trunc";
    plain.attrs = {};
  }
  for (FusedActivation& fused : op.fused) TRY(add_activation(fused.key, std::move(fused.attrs), unfused));
  return unfused;
}

}  // namespace pdopt::paddlejs
