#include "paddlejs/read/recorded_shapes.h"

#include <algorithm>

#include "ops/geometry.h"

namespace pdopt::paddlejs {
namespace {

bool ends_with(const Shape& inferred, const Shape& recorded) {
  return is_static(inferred) && recorded.size() <= inferred.size() &&
         std::equal(recorded.rbegin(), recorded.rend(), inferred.rbegin());
}

// Gives the results the leading ones that only their recorded shapes have. False if they differ in any other way.
bool conform(Builder& builder, Values& results, const RecordedShapes& recorded) {
  for (size_t i = 0; i < std::min(results.size(), recorded.size()); ++i) {
    if (!recorded[i] || ends_with(results[i]->shape(), *recorded[i])) continue;
    if (without_leading_ones(results[i]->shape()) != without_leading_ones(*recorded[i])) return false;
    results[i] = builder.reshape(results[i], *recorded[i]);
  }
  return true;
}

void drop_size_operands(OpSpec& spec, const OpDef& def) {
  for (const auto& [slot, attribute] : def.attribute_operands) {
    if (attribute != "value") spec.set_input(slot, nullptr);
  }
}

// The runtime reads only the leading paddings, and carries on until the recorded size is filled.
bool pad_to_fit(OpSpec& spec, const Op& built, const Shape& image) {
  if (built.type == ops::pool2d && (built.attrs[attr::adaptive] || built.attrs[attr::global_pooling])) return false;
  Ints paddings;
  for (const size_t side : {0, 1}) {
    const int64_t size = built.input()->shape()[2 + side];
    const int64_t kernel =
        built.type == ops::pool2d ? built.attrs[attr::ksize][side] : built.input("Filter")->shape()[2 + side];
    const Window window = window_of(built.attrs, side, size, kernel);
    int64_t after = (image[2 + side] - 1) * window.stride + window.extent() - size - window.before;
    if (after > window.extent() + window.before) return false;
    if (after < 0 && after > -window.stride) after = 0;
    paddings.insert(paddings.end(), {window.before, after});
  }
  spec.attrs.set("paddings", paddings);
  spec.attrs.erase("padding_algorithm");
  spec.attrs.erase("ceil_mode");
  return true;
}

// Changes the op so that it gives the recorded shape. `built` is the op as its attributes have it, if they are valid.
bool make_explicit(OpSpec& spec, const Op* built, Shape shape) {
  const OpDef* def = find_op(spec.type);
  const Shape image = with_leading_ones(shape, 4);
  if (!def || element_count(shape) == 0) return false;
  if (has_trait(spec.type, Trait::kReshapes) && spec.type != ops::assign && spec.input()) {
    const int64_t lost = element_count(spec.input()->shape()) / element_count(shape);
    if (lost > 1 && rank(shape) == 4) shape.insert(shape.begin(), lost);
    spec = {ops::reshape2, {{"X", spec.input()}}, {{"shape", shape}}};
  } else if (has_trait(spec.type, Trait::kResizes) && rank(image) == 4) {
    drop_size_operands(spec, *def);
    spec.attrs.erase("scale");
    spec.attrs.erase("ratio_from_size");
    spec.attrs.set("size", Ints{image[2], image[3]});
  } else if (spec.is(ops::fill_constant, ops::fill_constant_batch_size_like, ops::expand_v2)) {
    drop_size_operands(spec, *def);
    spec.attrs.set("shape", shape);
    if (spec.type == ops::expand_v2) return true;
    spec.type = ops::fill_constant;
    spec.set_input("X", nullptr);
    spec.attrs.erase("input_dim_idx");
    spec.attrs.erase("output_dim_idx");
  } else if (spec.type == ops::conv2d_transpose && rank(image) == 4) {
    spec.attrs.set("output_size", Ints{image[2], image[3]});
  } else {
    return built && built->type == spec.type && spec.is(ops::conv2d, ops::pool2d) && rank(image) == 4 &&
           pad_to_fit(spec, *built, image);
  }
  return true;
}

// Only a tensor of more than four dimensions can have lost leading ones that hold values.
bool spells_slice(const Values& parts, const RecordedShapes& recorded) {
  const Op* split = parts.empty() ? nullptr : parts.front()->producer;
  if (!split || split->type != ops::split || split->input()->rank() > 4) return false;
  for (size_t i = 0; i < std::min(parts.size(), recorded.size()); ++i) {
    if (recorded[i] && element_count(*recorded[i]) < element_count(parts[i]->shape())) return true;
  }
  return false;
}

// A part that is recorded smaller than its section is the leading corner of that section. This is how we write slices.
Result<Values> split_as_slices(Builder& builder, const Op& split, const RecordedShapes& recorded) {
  const int64_t axis = from_front(split.attrs[attr::axis], split.input()->rank());
  Values parts;
  int64_t offset = 0;
  for (size_t i = 0; i < std::min(split.results.size(), recorded.size()); ++i) {
    const Shape& section = split.results[i]->shape();
    Ints ends = with_leading_ones(recorded[i].value_or(section), rank(section));
    if (!std::ranges::equal(ends, section, std::less_equal())) {
      return error("shape-mismatch", cat("its part ", shape_text(section), " is recorded as ", ends));
    }
    ends[axis] += offset;
    const Ints starts = with_dim(Ints(ends.size()), axis, offset);
    parts.push_back(
        builder.apply(ops::slice, split.input(), {{"axes", iota(rank(ends))}, {"starts", starts}, {"ends", ends}}));
    offset += section[axis];
  }
  return parts;
}

// The runtime pads every shape to four dimensions, so a file may give an image fewer.
Result<OpSpec> resolve_with_image_rank(Importer& importer, size_t index) {
  OpSpec spec = TRY(importer.resolve(index));
  Value* x = spec.input();
  if (!x || !is_static(x->shape())) return spec;
  int64_t needed = 0;
  if (spec.is(ops::conv2d, ops::conv2d_transpose, ops::pool2d, ops::nearest_interp_v2, ops::bilinear_interp_v2,
              ops::shuffle_channel))
    needed = 4;
  if (spec.type == ops::transpose2) needed = std::ssize(spec.attrs.get_or("axis", Ints{}));
  if (needed > x->rank()) spec.set_input("X", importer.builder().reshape(x, with_leading_ones(x->shape(), needed)));
  return spec;
}

// A window that is larger than its input may still fit once the trailing paddings, which a file need not give, are
// there.
const Op* with_room(Importer& importer, size_t index, OpSpec spec) {
  constexpr int64_t kRoom = 64;
  Ints paddings = spec.attrs.get_or("paddings", Ints(4));
  if (!spec.is(ops::conv2d, ops::pool2d) || paddings.size() != 4) return nullptr;
  paddings[1] = paddings[3] = kRoom;
  spec.attrs.set("paddings", paddings);
  const Result<Values> results = importer.build(index, std::move(spec));
  return results ? results->front()->producer : nullptr;
}

}  // namespace

Result<Values> build_as_recorded(Importer& importer, size_t index, const RecordedShapes& recorded, bool batchless) {
  Builder& builder = importer.builder();
  Result<Values> first = importer.build(index, TRY(resolve_with_image_rank(importer, index)));
  if (first && !spells_slice(*first, recorded) && conform(builder, *first, recorded)) return first;
  if (recorded.empty() || !recorded[0] || (!first && first.problem().id == "invalid-attribute")) return first;

  OpSpec spec = TRY(resolve_with_image_rank(importer, index));
  const Op* built = first ? first->front()->producer : with_room(importer, index, spec);
  if (built && built->type == ops::split && is_static(built->result()->shape())) {
    Result<Values> parts = split_as_slices(builder, *built, recorded);
    if (!parts) return importer.locate(index, parts.problem());
    return parts;
  }
  const Shape& shape = *recorded[0];
  if (make_explicit(spec, built, with_leading_ones(shape, std::min<int64_t>(rank(shape) + (batchless ? 1 : 0), 4)))) {
    Result<Values> second = importer.build(index, std::move(spec));
    if (second && conform(builder, *second, recorded)) return second;
  }
  if (!first) return first;
  return importer.locate(index, error("shape-mismatch",
                                      cat("its inputs and attributes give ", shape_text(first->front()->shape()),
                                          ", but the file records ", shape),
                                      "The file was edited, or its input shape is another one."));
}

}  // namespace pdopt::paddlejs
