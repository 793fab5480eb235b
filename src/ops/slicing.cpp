// Ops that take parts of a tensor, or add a border to it.
#include <algorithm>

#include "base/limits.h"
#include "ops/copying.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

// Also strided_slice: `strides` may be empty. Decreasing every axis gives rank 0.
Result<Types> slice_rule(const Call& call) {
  const Ints& axes = call.attrs[attr::axes];
  const Ints& starts = call.attrs[attr::starts];
  const Ints& ends = call.attrs[attr::ends];
  const Ints& steps = call.attrs[attr::strides];
  const auto is_step = [](int64_t step) {
    return step != 0 && step > -limits::kTensorElements && step < limits::kTensorElements;
  };
  if (starts.size() != axes.size() || ends.size() != axes.size() || (!steps.empty() && steps.size() != axes.size()) ||
      !std::ranges::all_of(steps, is_step)) {
    return invalid("it needs a start, an end and a fixed step other than zero for each of its axes");
  }
  for (const int64_t axis : axes) TRY(checked_axis(axis, rank(call.shape())));

  // An unknown size is tried as a huge one: bounds counted from the same end then give a small count.
  constexpr int64_t kHuge = limits::kTensorElements - 1;
  Shape trial = call.shape();
  std::ranges::replace_if(trial, is_symbol, kHuge);
  const std::vector<SliceRange> ranges = slice_ranges(call.attrs, trial);
  Shape shape = call.shape();
  for (size_t i = 0; i < axes.size(); ++i) {
    const int64_t axis = from_front(axes[i], rank(shape));
    const bool open_bounds = is_symbol(starts[i]) || is_symbol(ends[i]);
    if (open_bounds || (!is_known(shape[axis]) && ranges[axis].count != kHuge)) {
      shape[axis] = !open_bounds && ranges[axis].count == 1 ? 1 : kUnknown;
    } else if (is_known(shape[axis])) {
      shape[axis] = ranges[axis].count;
    }
  }
  constexpr int64_t kDropped = -2;
  for (const int64_t listed : call.attrs[attr::decrease_axis]) {
    int64_t& dim = shape[TRY(checked_axis(listed, rank(shape)))];
    if (!may_equal(dim, 1)) return invalid(cat("axis ", listed, " has ", dim, " values and cannot be dropped"));
    dim = kDropped;
  }
  std::erase(shape, kDropped);
  return Types{{call.type().dtype, shape}};
}

Status slice(const Call& call, std::span<Tensor> results) {
  Ints strides = strides_of(call.shape());
  Shape counts;
  int64_t offset = 0;
  for (const SliceRange& range : slice_ranges(call.attrs, call.shape())) {
    offset += range.start * strides[counts.size()];
    strides[counts.size()] *= range.step;
    counts.push_back(range.count);
  }
  copy_strided(call.tensor(), counts, strides, offset, results[0]);
  return kOk;
}

Result<Types> split_rule(const Call& call) {
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(call.shape())));
  const int64_t total = call.shape()[axis];
  const int64_t parts = call.attrs[attr::num];
  Ints sizes = call.attrs[attr::sections];
  const Diagnostic refusal =
      invalid(cat("cannot split ", total, " values into ", sizes.empty() ? cat(parts, " parts") : cat(sizes)));
  if (sizes.empty()) {
    if (parts < 1 || parts > limits::kOps || (is_known(total) && total % parts != 0)) return refusal;
    sizes.assign(parts, is_known(total) ? total / parts : kUnknown);
  } else {
    int64_t rest = has_symbols(sizes) ? kUnknown : total;
    for (const int64_t size : sizes) {
      if ((size < -1 && !is_symbol(size)) || (is_known(rest) && size > rest)) return refusal;
      if (is_known(rest) && is_known(size)) rest -= size;
    }
    const auto open = std::ranges::count(sizes, -1);
    if (open > 1 || (open == 0 && rest > 0)) return refusal;
    std::ranges::replace(sizes, -1, is_known(rest) ? rest : kUnknown);
  }
  Types types;
  for (const int64_t size : sizes) types.push_back({call.type().dtype, with_dim(call.shape(), axis, size)});
  return types;
}

Status split(const Call& call, std::span<Tensor> results) {
  const int64_t axis = from_front(call.attrs[attr::axis], rank(call.shape()));
  const Ints strides = strides_of(call.shape());
  int64_t start = 0;
  for (Tensor& part : results) {
    copy_strided(call.tensor(), part.shape(), strides, start * strides[axis], part);
    start += part.shape()[axis];
  }
  return kOk;
}

Result<Types> gather_rule(const Call& call) {
  Shape shape = call.shape();
  const Shape& index = call.shape("Index");
  const int64_t axis = TRY(checked_axis(call.attrs[attr::axis], rank(shape)));
  if (rank(index) > 2 || (rank(index) == 2 && index[1] != 1)) return invalid("Index must be a list of positions");
  if (index.empty()) {
    shape.erase(shape.begin() + axis);
  } else {
    shape[axis] = index[0];
  }
  return Types{{call.type().dtype, shape}};
}

Status gather(const Call& call, std::span<Tensor> results) {
  const int64_t axis = from_front(call.attrs[attr::axis], rank(call.shape()));
  Ints positions = call.tensor("Index").to_ints();
  for (int64_t& position : positions) {
    position = from_front(position, call.shape()[axis]);
    if (position < 0 || position >= call.shape()[axis]) return invalid("an index is out of range");
  }
  results[0] = taken(call.tensor(), axis, positions).reshaped(results[0].shape());
  return kOk;
}

// Also pad2d and pad3d. Paddings are [before, after] for each axis; negative ones crop.
Result<Types> pad_rule(const Call& call) {
  const Ints& paddings = call.attrs[attr::paddings];
  const std::string& mode = call.attrs[attr::mode];
  Shape shape = call.shape();
  if (!is_one_of(mode, "constant reflect replicate circular")) return invalid(cat("mode cannot be ", quoted(mode)));
  const Diagnostic refusal = invalid(cat("cannot pad ", shape_text(shape), " by ", paddings, " in ", mode, " mode"));
  const auto is_modest = [](int64_t padding) {
    return is_symbol(padding) || (padding > -limits::kTensorElements && padding < limits::kTensorElements);
  };
  if (paddings.size() != 2 * shape.size() || !std::ranges::all_of(paddings, is_modest)) return refusal;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t before = paddings[2 * axis];
    const int64_t after = paddings[2 * axis + 1];
    int64_t& dim = shape[axis];
    if (before == 0 && after == 0) continue;
    if (is_symbol(before) || is_symbol(after)) dim = kUnknown;
    if (is_known(dim) && ((dim == 0 && mode != "constant") || dim + before + after < 0 ||
                          (mode == "reflect" && std::max(before, after) >= dim))) {
      return refusal;
    }
    dim = is_known(dim) ? dim + before + after : kUnknown;
  }
  return Types{{call.type().dtype, shape}};
}

Status pad(const Call& call, std::span<Tensor> results) {
  Tensor padded = call.tensor();
  for (int64_t axis = 0; axis < rank(call.shape()); ++axis) {
    const Ints sources = pad_sources(call.attrs, axis, call.shape()[axis]);
    if (sources != iota(call.shape()[axis])) padded = taken(padded, axis, sources, call.attrs[attr::pad_value]);
  }
  results[0] = padded;
  return kOk;
}

}  // namespace

void add_slicing_ops(OpTable& table) {
  constexpr Trait kMove = Trait::kMoves | Trait::kKeepsSizes;
  table
      .define(ops::slice, kMove, "X",
              {{attr::axes, Ints{}},
               {attr::starts, Ints{}},
               {attr::ends, Ints{}},
               {attr::strides, Ints{}},
               {attr::decrease_axis, Ints{}}},
              slice_rule, slice)
      .with_operands({{"StartsTensorList", attr::starts},
                      {"StartsTensor", attr::starts},
                      {"EndsTensorList", attr::ends},
                      {"EndsTensor", attr::ends},
                      {"StridesTensorList", attr::strides},
                      {"StridesTensor", attr::strides}})
      .ignoring("infer_flags");
  table.define(ops::split, kMove, "X", {{attr::axis, 0}, {attr::num, 0}, {attr::sections, Ints{}}}, split_rule, split)
      .with_operands({{"AxisTensor", attr::axis}, {"SectionsTensorList", attr::sections}});
  table.define(ops::gather, Trait::kKeepsSizes, "X Index", {{attr::axis, 0}}, gather_rule, gather)
      .with_operands({{"Axis", attr::axis}})
      .ignoring("overwrite");
  table
      .define(ops::pad, Trait::kNone, "X", {{attr::paddings, Ints{}}, {attr::mode, "constant"}, {attr::pad_value, 0.0}},
              pad_rule, pad)
      .with_operands({{"Paddings", attr::paddings}, {"PadValue", attr::pad_value}});
}

}  // namespace pdopt
