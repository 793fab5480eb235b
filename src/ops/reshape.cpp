// Ops that change a tensor's shape and nothing else.
#include <algorithm>

#include "ops/family.h"

namespace pdopt {
namespace {

// The size that makes `known` hold as many values as `input`, cancelling the symbols that both have.
Result<int64_t> remaining_size(Shape input, Shape known) {
  std::erase_if(known, [&](int64_t dim) {
    const auto same = is_known(dim) ? input.end() : std::ranges::find(input, dim);
    if (same == input.end()) return false;
    input.erase(same);
    return true;
  });
  const int64_t part = element_count(known);
  if (!is_known(part)) return kUnknown;
  const auto symbol = std::ranges::find_if_not(input, is_known);
  if (symbol != input.end()) {
    return element_count(with_dim(input, symbol - input.begin(), 1)) == part ? *symbol : kUnknown;
  }
  if (part == 0 || element_count(input) % part != 0) return invalid("");
  return element_count(input) / part;
}

Result<Types> reshape_rule(const Call& call) {
  const Shape& input = call.shape();
  Shape shape = call.attrs[attr::shape];
  const auto refusal = [&] {
    return invalid(cat("cannot reshape ", shape_text(input), " to ", call.attrs.find(attr::shape)->text()));
  };
  // A 0 keeps the input's size. Where that cannot be meant, an empty tensor takes it as a size.
  const auto refusal_unless_empty = [&]() -> Result<Types> {
    const Shape asked = call.attrs[attr::shape];
    if (element_count(input) != 0 || !is_static(asked) || element_count(asked) != 0) return refusal();
    return Types{{call.type().dtype, asked}};
  };
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] < -1 && !is_symbol(shape[axis])) return refusal();
    if (shape[axis] == 0 && axis >= input.size()) return refusal_unless_empty();
    if (shape[axis] == 0) shape[axis] = input[axis];
  }
  if (std::ranges::count(shape, -1) > 1) return refusal();
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    const Result<int64_t> size = remaining_size(input, with_dim(shape, open - shape.begin(), 1));
    if (!size) return refusal();
    *open = *size;
  }
  if (!may_equal(element_count(shape), element_count(input))) return refusal_unless_empty();
  return Types{{call.type().dtype, shape}};
}

// A lone symbol among ones stays that symbol.
int64_t merged_size(const Shape& shape, int64_t begin, int64_t end) {
  Shape dims(shape.begin() + begin, shape.begin() + end);
  std::erase(dims, 1);
  return dims.size() == 1 ? dims[0] : element_count(dims);
}

Result<Types> flatten_range_rule(const Call& call) {
  Shape shape = with_leading_ones(call.shape(), 1);
  const int64_t first = TRY(checked_axis(call.attrs[attr::start_axis], rank(shape)));
  const int64_t last = TRY(checked_axis(call.attrs[attr::stop_axis], rank(shape)));
  if (first > last) return invalid("start_axis is after stop_axis");
  shape[first] = merged_size(shape, first, last + 1);
  shape.erase(shape.begin() + first + 1, shape.begin() + last + 1);
  return Types{{call.type().dtype, shape}};
}

Result<Types> flatten_rule(const Call& call) {
  const Shape& shape = call.shape();
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(shape) + 1));
  return Types{{call.type().dtype, {merged_size(shape, 0, axis), merged_size(shape, axis, rank(shape))}}};
}

// A listed axis that is not 1 stays, as in Paddle; one of unknown size is taken to be 1.
Result<Types> squeeze_rule(const Call& call) {
  Ints axes = call.attrs[attr::axes];
  for (int64_t& axis : axes) axis = TRY(checked_axis(axis, rank(call.shape())));
  Shape shape;
  for (int64_t axis = 0; axis < rank(call.shape()); ++axis) {
    const int64_t dim = call.shape()[axis];
    const bool dropped = axes.empty() ? dim == 1 : std::ranges::count(axes, axis) > 0 && may_equal(dim, 1);
    if (!dropped) shape.push_back(dim);
  }
  return Types{{call.type().dtype, shape}};
}

Result<Types> unsqueeze_rule(const Call& call) {
  Shape shape = call.shape();
  for (const int64_t axis : call.attrs[attr::axes]) {
    const int64_t position = TRY(checked_axis(axis, rank(shape) + 1));
    shape.insert(shape.begin() + position, 1);
    TRY(check_shape_limits(shape));
  }
  return Types{{call.type().dtype, shape}};
}

}  // namespace

void add_reshape_ops(OpTable& table) {
  const auto add = [&](OpType type, Attributes attrs, ShapeRule rule, Trait more = Trait::kNone) -> OpDef& {
    return table.define(type, Trait::kReshapes | Trait::kKeepsSizes | more, "X", std::move(attrs), rule, nullptr)
        .ignoring("inplace");
  };
  const std::vector<AttributeOperand> axes{{"AxesTensorList", attr::axes}, {"AxesTensor", attr::axes}};
  add(ops::reshape2, {{attr::shape, Ints{}}}, reshape_rule)
      .with_operands({{"Shape", attr::shape}, {"ShapeTensor", attr::shape}});
  add(ops::flatten_contiguous_range, {{attr::start_axis, 1}, {attr::stop_axis, 1}}, flatten_range_rule);
  add(ops::flatten2, {{attr::axis, 1}}, flatten_rule);
  add(ops::squeeze2, {{attr::axes, Ints{}}}, squeeze_rule).with_operands(axes);
  add(ops::unsqueeze2, {{attr::axes, Ints{}}}, unsqueeze_rule).with_operands(axes);
  add(ops::assign, {}, same_as_input, Trait::kIdleIfSameType);
}

}  // namespace pdopt
