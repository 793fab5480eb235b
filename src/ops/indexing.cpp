// Ops that read or write at positions that a tensor gives, and the op that finds positions.
#include <algorithm>
#include <cstring>

#include "ops/copying.h"
#include "ops/family.h"

namespace pdopt {
namespace {

Result<int64_t> checked_position(int64_t position, int64_t size) {
  if (position >= -size && position < size) return position < 0 ? position + size : position;
  return invalid("an index is out of range");
}

// The last axis of Index holds coordinates in the leading axes of X. This is the shape of what they point at, together.
Result<Shape> pointed_shape(const Call& call) {
  Shape shape = call.shape("Index");
  if (shape.empty() || shape.back() < 1 || shape.back() > rank(call.shape())) {
    return invalid(cat("the index ", shape_text(shape), " holds no coordinates of ", shape_text(call.shape())));
  }
  const int64_t depth = shape.back();
  shape.pop_back();
  shape.insert(shape.end(), call.shape().begin() + depth, call.shape().end());
  return shape;
}

// X as a matrix, and the row of it that each coordinate points at.
struct PointedRows {
  Shape matrix;
  Ints rows;
};

Result<PointedRows> pointed_rows(const Call& call) {
  const Shape& shape = call.shape();
  const int64_t depth = call.shape("Index").back();
  const Ints coordinates = call.tensor("Index").to_ints();
  Ints rows(coordinates.size() / depth);
  for (int64_t i = 0; i < std::ssize(coordinates); ++i) {
    rows[i / depth] = rows[i / depth] * shape[i % depth] + TRY(checked_position(coordinates[i], shape[i % depth]));
  }
  return PointedRows{{element_count(shape, 0, depth), element_count(shape, depth, rank(shape))}, rows};
}

Result<Types> gather_nd_rule(const Call& call) { return Types{{call.type().dtype, TRY(pointed_shape(call))}}; }

Status gather_nd(const Call& call, std::span<Tensor> results) {
  const auto [matrix, rows] = TRY(pointed_rows(call));
  results[0] = taken(call.tensor().reshaped(matrix), 0, rows).reshaped(results[0].shape());
  return kOk;
}

Result<Types> scatter_nd_rule(const Call& call) {
  if (!std::ranges::equal(TRY(pointed_shape(call)), call.shape("Updates"), may_equal)) {
    return invalid(cat("the updates ", shape_text(call.shape("Updates")), " do not fit the index"));
  }
  return same_as_input(call);
}

// Of two updates of one place the later wins, unless they are added.
Status scatter_nd(const Call& call, std::span<Tensor> results) {
  const auto [matrix, rows] = TRY(pointed_rows(call));
  Tensor& out = results[0];
  std::memcpy(out.mutable_bytes(), call.tensor().bytes().data(), out.bytes().size());
  const Tensor& updates = call.tensor("Updates");
  const bool adds = call.attrs[attr::adds];
  for (int64_t i = 0; i < updates.size(); ++i) {
    const int64_t at = rows[i / matrix[1]] * matrix[1] + i % matrix[1];
    // Unsigned, to wrap.
    is_float(out.dtype())
        ? out.set(at, adds ? out.at(at) + updates.at(i) : updates.at(i))
        : out.set_int(at, static_cast<int64_t>(static_cast<uint64_t>(adds ? out.int_at(at) : 0) + updates.int_at(i)));
  }
  return kOk;
}

Result<Types> take_along_rule(const Call& call) {
  const Shape& index = call.shape("Index");
  TRY(require_rank(call, "Index", rank(call.shape())));
  const int64_t along = TRY(checked_axis(call.attrs[attr::axis], rank(index)));
  for (int64_t axis = 0; axis < rank(index); ++axis) {
    if (axis != along && is_known(call.shape()[axis]) && index[axis] > call.shape()[axis]) {
      return invalid(cat("the index ", shape_text(index), " is larger than ", shape_text(call.shape())));
    }
  }
  return Types{{call.type().dtype, index}};
}

Status take_along(const Call& call, std::span<Tensor> results) {
  const Shape& shape = results[0].shape();
  const int64_t along = TRY(checked_axis(call.attrs[attr::axis], rank(shape)));
  const Ints strides = strides_of(call.shape());
  Ints sources = call.tensor("Index").to_ints();
  for (int64_t i = 0; i < std::ssize(sources); ++i) {
    int64_t source = TRY(checked_position(sources[i], call.shape()[along])) * strides[along];
    for (int64_t axis = rank(shape) - 1, rest = i; axis >= 0; rest /= shape[axis--]) {
      if (axis != along) source += rest % shape[axis] * strides[axis];
    }
    sources[i] = source;
  }
  results[0] = taken(call.tensor().reshaped({call.tensor().size()}), 0, sources).reshaped(shape);
  return kOk;
}

// A row of coordinates for each value that is not zero.
Result<Types> where_index_rule(const Call& call) {
  if (call.shape("Condition").empty()) return invalid("a single value has no coordinates");
  return Types{{DType::kInt64, {kUnknown, rank(call.shape("Condition"))}}};
}

Status where_index(const Call& call, std::span<Tensor> results) {
  const Tensor& x = call.tensor("Condition");
  const Ints strides = strides_of(x.shape());
  Ints coordinates;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (x.at(i) == 0) continue;
    for (size_t axis = 0; axis < strides.size(); ++axis) coordinates.push_back(i / strides[axis] % x.shape()[axis]);
  }
  results[0] = Tensor::of_ints(coordinates).reshaped({rank(coordinates) / rank(strides), rank(strides)});
  return kOk;
}

}  // namespace

void add_indexing_ops(OpTable& table) {
  table.define(ops::gather_nd, Trait::kNone, "X Index", {}, gather_nd_rule, gather_nd);
  table.define(ops::scatter_nd, Trait::kNone, "X Index Updates", {{attr::adds, false}}, scatter_nd_rule, scatter_nd);
  table.define(ops::take_along_axis, Trait::kNone, "X Index", {{attr::axis, 0}}, take_along_rule, take_along)
      .with_outputs("Result|Out");
  table.define(ops::where_index, Trait::kSizeFromValues | Trait::kJumps, "Condition", {}, where_index_rule,
               where_index);
}

}  // namespace pdopt
