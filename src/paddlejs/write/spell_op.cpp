// Every op is spelled so that Paddle and the runtime read it alike, given that recorded shapes win.
#include "paddlejs/write/spell_op.h"

#include <algorithm>
#include <array>

#include "importer/spelling.h"
#include "ops/inference.h"
#include "paddlejs/faults/old_runtime.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/activation_chain.h"
#include "paddlejs/runtime/textures.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

struct Speller {
  const Op& op;
  TensorTable& tensors;
  Document& document;

  Slot image(Word name = "X", SlotName slot = "X") const { return {name, {tensors.four_dimensional(op.input(slot))}}; }
  Slot flat(SlotName name) const {
    const Value* value = op.input(name);
    return {name, {tensors.shaped(value, {element_count(value->shape())})}};
  }
  int64_t axis() const { return from_front(op.attrs[attr::axis], 4); }
};

OpDesc spell_activation(const Speller& s) {
  Slots inputs{{"X", {s.tensors.any_rank(s.op.input())}}};
  if (needs_carrier(s.op)) return {"scale", inputs, {}, {{"scale", 1.0}, {"bias", 0.0}, {"bias_after_scale", true}}};
  if (s.op.type == ops::trunc) return {"cast", inputs, {}, {{"in_dtype", 5}, {"out_dtype", 2}, {kStaysFloat, true}}};
  return {s.op.name(), inputs, {}, as_fused(s.op).value_or(FusedActivation{}).attrs};
}

OpDesc spell_reshape(const Speller& s) {
  return {"reshape2",
          {{"X", {s.tensors.any_rank(s.op.input())}}},
          {},
          {{"shape", with_leading_ones(s.op.result()->shape(), 4)}}};
}

OpDesc spell_arithmetic(const Speller& s) {
  const Value* y = s.op.input("Y");
  const OperandSpelling operand =
      operand_spelling(s.op.type, s.op.input()->shape(), y->shape()).value_or(OperandSpelling{});
  return {s.op.name(), {s.image(), {"Y", {s.tensors.shaped(y, operand.shape)}}}, {}, {{"axis", operand.axis}}};
}

// The runtime reads the top and left paddings, and takes the other two from the recorded size.
OpDesc spell_convolution(const Speller& s) {
  const Shape& x = s.op.input()->shape();
  const Shape& filter = s.op.input("Filter")->shape();
  const Window rows = window_of(s.op.attrs, 0, x[2], filter[2]);
  const Window columns = window_of(s.op.attrs, 1, x[3], filter[3]);
  const int64_t groups = s.op.attrs[attr::groups];
  // It turns [0, 1] into [0, 0], but only if both are numbers.
  const Attribute paddings =
      rows.before == 0 && columns.before == 1 ? Attribute(RawJson{R"(["0",1])"}) : Ints{rows.before, columns.before};
  OpDesc spelled{s.op.type == ops::conv2d && groups > 1 && groups == x[1] ? "depthwise_conv2d" : s.op.name(),
                 {s.image("Input"), s.image("Filter", "Filter")},
                 {},
                 {{"strides", s.op.attrs[attr::strides]},
                  {"paddings", paddings},
                  {"dilations", Ints{rows.dilation, columns.dilation}},
                  {"groups", groups},
                  {"fuse_relu", false}}};
  if (s.op.input("Bias")) spelled.inputs.push_back(s.flat("Bias"));
  return spelled;
}

OpDesc spell_pool(const Speller& s) {
  const Shape& x = s.op.input()->shape();
  const std::string& type = s.op.attrs[attr::pooling_type];
  if (s.op.attrs[attr::global_pooling]) {
    // A max pool gives positions in place of values if this is `true` itself.
    const Attribute global = type == "max" ? Attribute(1) : Attribute(true);
    return {
        "pool2d", {s.image()}, {}, {{"pooling_type", type}, {"ksize", Ints{x[2], x[3]}}, {"global_pooling", global}}};
  }
  const Ints& ksize = s.op.attrs[attr::ksize];
  const bool whole_window = type == "avg" && average_divisor(s.op) == Divisor::kWholeWindow;
  return {whole_window ? Word("pool2d_avg") : "pool2d",
          {s.image()},
          {},
          {{"pooling_type", type},
           {"ksize", ksize},
           {"strides", s.op.attrs[attr::strides]},
           {"paddings",
            Ints{window_of(s.op.attrs, 0, x[2], ksize[0]).before, window_of(s.op.attrs, 1, x[3], ksize[1]).before}},
           {"exclusive", !whole_window}}};
}

OpDesc spell_resize(const Speller& s) {
  const Shape& shape = s.op.result()->shape();
  OpDesc spelled{s.op.name(),
                 {s.image()},
                 {},
                 {{"align_corners", s.op.attrs[attr::align_corners]}, {"align_mode", s.op.attrs[attr::align_mode]}}};
  if (s.op.attrs[attr::size].empty() && !s.op.attrs[attr::ratio_from_size]) {
    spelled.attrs.add("scale", s.op.attrs[attr::scales]);
  } else {
    spelled.attrs.add("out_h", shape[2]);
    spelled.attrs.add("out_w", shape[3]);
  }
  return spelled;
}

OpDesc spell_batch_norm(const Speller& s) {
  return {"batchnorm",
          {s.image(), s.flat("Scale"), s.flat("Bias"), s.flat("Mean"), s.flat("Variance")},
          {},
          {{"epsilon", shader_number(s.op.attrs[attr::epsilon], true)}}};
}

OpDesc spell_matrix_product(const Speller& s) {
  const bool is_fc = s.op.type == ops::fc;
  const Value* x = s.op.input();
  const Value* w = s.op.input(is_fc ? SlotName("W") : "Y");
  const bool flattens = x->producer && is_absorbed_flatten(*x->producer);
  const Name left = s.tensors.four_dimensional(flattens ? x->producer->input() : x);
  const bool is_matrix = w->rank() == 2 && w->is_weight();
  // The fc shader looks for the bias on every row, and finds it only if the bias's texture is a single row.
  const Shape& shape = s.op.result()->shape();
  const bool adds_bias = is_fc && (shape[2] == 1 || shape[3] <= kTextureSide);
  // The fc and mul shaders take the weight's row apart into coordinates at every step. As the first axis, it is one.
  const bool rows_first = is_matrix && (adds_bias || flattens);
  const Shape right_shape = rows_first ? Shape{w->shape()[0], 1, 1, w->shape()[1]} : w->shape();
  const Name right = is_matrix ? s.tensors.shaped(w, right_shape) : s.tensors.four_dimensional(w);
  const Attributes columns{{"x_num_col_dims", flattens ? 1 : 3}, {"y_num_col_dims", is_matrix ? 1 : 3}};
  OpDesc product{
      flattens ? Word("mul") : "matmul_v2", {{"X", {left}}, {"Y", {right}}}, {}, flattens ? columns : s.op.attrs};
  if (!is_fc) return product;

  Slot bias = s.flat("Bias");
  if (adds_bias) return {"fc", {{"Input", {left}}, {"W", {right}}, bias}, {}, columns};
  product.outputs = {{"Out", {s.tensors.scratch("product", shape)}}};
  s.document.ops.push_back({product});
  return {"elementwise_add", {{"X", product.outputs[0].tensors}, {"Y", bias.tensors}}, {}, {{"axis", -1}}};
}

OpDesc spell_concat(const Speller& s) {
  Slot parts{"X", {}};
  for (const Value* part : s.op.input_list()) parts.tensors.push_back(s.tensors.four_dimensional(part));
  return {"concat", {parts}, {}, {{"axis", s.axis()}}};
}

Attributes split_attributes(const Speller& s, int64_t axis, const Ints& sections) {
  const Attribute num = split_divisor(s.op.input()->shape()[axis], std::ssize(sections), sections[0]);
  return {{"axis", axis}, {"num", num}, {"sections", sections}};
}

OpDesc spell_split(const Speller& s) {
  Ints sections;
  for (const Value* part : s.op.results) sections.push_back(part->shape()[s.axis()]);
  return {"split", {s.image()}, {}, split_attributes(s, s.axis(), sections)};
}

// The runtime's slice is of little use, but a part of a split is read from its offset for as far as its recorded shape
// goes. So a slice is the second part of a split whose first part is recorded as one value.
OpDesc spell_slice(const Speller& s) {
  const Shape& x = s.op.input()->shape();
  const std::vector<SliceRange> ranges = slice_ranges(s.op.attrs, x);
  const auto moved = std::ranges::find_if(ranges, [](const SliceRange& range) { return range.start != 0; });
  if (moved == ranges.end()) return {"split", {s.image()}, {}, {{"axis", 0}, {"num", 1}, {"sections", Ints{}}}};
  const int64_t axis = moved - ranges.begin();
  return {"split",
          {s.image()},
          {{"Out", {s.tensors.scratch("skipped", {1, 1, 1, 1})}}},
          split_attributes(s, axis, {moved->start, x[axis] - moved->start})};
}

OpDesc spell_pad(const Speller& s) {
  const Ints& paddings = s.op.attrs[attr::paddings];
  return {"pad3d",
          {s.image()},
          {},
          {{"paddings", Ints{paddings[6], paddings[7], paddings[4], paddings[5], 0, 0}},
           {"mode", s.op.attrs[attr::mode]},
           {"value", shader_number(s.op.attrs[attr::pad_value], s.op.attrs[attr::pad_value] != 0)}}};
}

// The runtime reads `axis` where Paddle reads `dim`.
OpDesc spell_reduction(const Speller& s) {
  const Ints& dim = s.op.attrs[attr::dim];
  return {s.op.name(), {s.image()}, {}, {{"dim", dim}, {"axis", dim[0]}, {"keep_dim", true}}};
}

OpDesc spell_softmax(const Speller& s) {
  return {"softmax", {s.image()}, {}, {{"axis", s.axis() == 3 ? -1 : s.axis()}}};
}
OpDesc spell_arg_max(const Speller& s) { return {"arg_max", {s.image()}, {}, {{"axis", s.axis()}, {"dtype", 5}}}; }

OpDesc spell_fill(const Speller& s) {
  return {"fill_constant_batch_size_like",
          {},
          {},
          {{"shape", with_leading_ones(s.op.result()->shape(), 4)}, {"value", shader_number(s.op.attrs[attr::value])}}};
}

// For ops whose slots and attributes the runtime takes as they are, and for those that the user registers.
OpDesc spell_plainly(const Speller& s) {
  OpDesc spelled{s.op.name(), {}, {}, s.op.attrs};
  const bool main_is_input = s.op.is(ops::rnn_origin, ops::rnn_matmul, ops::prior_box, ops::density_prior_box);
  for (const Operand& operand : s.op.inputs) {
    const SlotName slot = operand.slot == "X" && main_is_input ? "Input" : operand.slot;
    if (spelled.inputs.empty() || spelled.inputs.back().name != slot) spelled.inputs.push_back({slot, {}});
    const Shape& shape = operand.value->shape();
    spelled.inputs.back().tensors.push_back(
        s.tensors.shaped(operand.value, with_leading_ones(shape, has_spelling(s.op.type) ? 4 : 1)));
  }
  if (s.op.def && has_trait(&s.op, Trait::kMakesPriors))
    spelled.attrs.set("offset", shader_number(s.op.attrs[attr::offset], true));
  return spelled;
}

struct Spelling {
  std::array<OpType, 10> types;  // Filled up with ops::unknown.
  OpDesc (*spell)(const Speller&);
};

constexpr std::array kSpellings = std::to_array<Spelling>({
    {{ops::conv2d, ops::conv2d_transpose}, spell_convolution},
    {{ops::scale, ops::relu, ops::relu6, ops::leaky_relu, ops::sigmoid, ops::hard_sigmoid, ops::hard_swish, ops::pow,
      ops::exp, ops::trunc},
     spell_activation},
    {{ops::elementwise_add, ops::elementwise_sub, ops::elementwise_mul, ops::elementwise_div, ops::elementwise_pow},
     spell_arithmetic},
    {{ops::reshape2, ops::squeeze2, ops::unsqueeze2, ops::flatten2, ops::flatten_contiguous_range, ops::assign},
     spell_reshape},
    {{ops::pool2d}, spell_pool},
    {{ops::nearest_interp_v2, ops::bilinear_interp_v2}, spell_resize},
    {{ops::batch_norm}, spell_batch_norm},
    {{ops::matmul_v2, ops::fc}, spell_matrix_product},
    {{ops::concat}, spell_concat},
    {{ops::split}, spell_split},
    {{ops::slice}, spell_slice},
    {{ops::pad}, spell_pad},
    {{ops::reduce_sum, ops::reduce_mean}, spell_reduction},
    {{ops::softmax}, spell_softmax},
    {{ops::arg_max}, spell_arg_max},
    {{ops::fill_constant}, spell_fill},
    {{ops::transpose2, ops::shuffle_channel, ops::box_coder, ops::prior_box, ops::density_prior_box, ops::rnn_origin,
      ops::rnn_matmul, ops::rnn_cell, ops::rnn_hidden},
     spell_plainly},
});

const Spelling* spelling_of(OpType type) {
  if (type == ops::unknown) return nullptr;
  const auto found =
      std::ranges::find_if(kSpellings, [&](const Spelling& each) { return std::ranges::count(each.types, type) > 0; });
  return found == kSpellings.end() ? nullptr : &*found;
}

}  // namespace

bool has_spelling(OpType type) { return spelling_of(type) != nullptr; }

Word registered_type(const Op& op, const AllowedOps& allowed_ops) {
  if (allowed_ops.empty()) return {};
  if (allowed_ops.contains(op.name().text())) return op.name();
  // The graph has one name for an op that files know under several.
  for (const std::string& type : allowed_ops) {
    if (op.def && canonical_type(Word::of(type)) == op.name()) return Word::of(type);
  }
  return {};
}

RuntimeOp spell_op(const Op& op, TensorTable& tensors, Document& document) {
  const Spelling* spelling = spelling_of(op.type);
  RuntimeOp spelled{(spelling ? spelling->spell : spell_plainly)({op, tensors, document})};
  // These mean nothing to the op and were not checked, so they must not get into the shader that it has become.
  for (const auto& [name, value] : op.unknown_attrs) {
    if (!spelled.attrs.find(name) && (!spelling || !reaches_shaders(name))) spelled.attrs.add(name, value);
  }
  return spelled;
}

bool is_absorbed_flatten(const Op& op) {
  if (!has_trait(&op, Trait::kReshapes) || !op.unknown_attrs.empty() || op.result()->uses.size() != 1) return false;
  const Op& reader = *op.result()->uses.front().op;
  const Shape& from = op.input()->shape();
  const bool plain_product =
      reader.type == ops::fc ||
      (reader.type == ops::matmul_v2 && reader.input("Y")->rank() == 2 && reader.input("Y")->is_weight() &&
       !reader.attrs[attr::trans_x] && !reader.attrs[attr::trans_y]);
  // With one image and one channel, the shader takes its input for a matrix whatever it is told.
  return reader.def && plain_product && reader.input() == op.result() && rank(from) == 4 && from[0] * from[1] > 1 &&
         op.result()->shape() == Shape{1, 1, from[0], element_count(from, 1, 4)};
}

void guard_against_packing(const Op& conv, RuntimeOp& spelled) {
  const Shape& filter = conv.input("Filter")->shape();
  const bool is_packed = conv.attrs[attr::strides] == Ints{1, 1} && filter[0] % 4 == 0 && filter[1] % 4 == 0;
  const bool survives = spelled.fused.empty() && filter[2] * filter[3] * conv.attrs[attr::groups] == 1 &&
                        conv.input("Filter")->is_weight() && (!conv.input("Bias") || conv.input("Bias")->is_weight());
  // The runtime packs only when no stride is above 1, and its shader reads just the first two.
  if (is_packed && !survives) spelled.attrs.set("strides", Ints{1, 1, 2});
}

}  // namespace pdopt::paddlejs
