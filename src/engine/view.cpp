#include "engine/view.h"

#include <algorithm>

#include "base/ordering.h"
#include "ops/layers.h"

namespace pdopt::engine {

Ints dense_strides(const Shape& shape, const Ints& order) {
  Ints strides(shape.size());
  int64_t stride = 1;
  for (size_t i = order.size(); i-- > 0; stride *= shape[order[i]]) strides[order[i]] = stride;
  return strides;
}

Ints memory_order(const View& view) {
  Ints order = iota(rank(view.shape()));
  sort_by(order, [&](int64_t axis) {
    if (view.shape()[axis] == 1) return INT64_MIN;
    return view.strides[axis] == 0 ? INT64_MIN / 2 : -std::abs(view.strides[axis]);
  });
  return order;
}

bool is_plain(const View& view) { return as_rows(view, Layout::plain(rank(view.shape()), 0)).has_value(); }

View permuted(const View& view, const Ints& order) {
  View result = view;
  for (size_t i = 0; i < order.size(); ++i) {
    result.type.shape[i] = view.shape()[order[i]];
    result.strides[i] = view.strides[order[i]];
  }
  return result;
}

View broadcast(const View& view, const Shape& shape) {
  View result{view.buffer, view.offset, {view.type.dtype, shape}, Ints(shape.size())};
  for (size_t i = 0, first = shape.size() - view.shape().size(); i < view.shape().size(); ++i) {
    if (view.shape()[i] != 1) result.strides[first + i] = view.strides[i];
  }
  return result;
}

View narrowed(View view, int64_t axis, int64_t start, int64_t count, int64_t step) {
  view.offset += start * view.strides[axis];
  view.type.shape[axis] = count;
  if (count > 1) view.strides[axis] *= step;
  return view;
}

// From the innermost axis on, each new axis takes its values from a run of the old ones that has a single stride.
std::optional<View> reshaped(const View& view, const Shape& shape) {
  View result{view.buffer, view.offset, {view.type.dtype, shape}, Ints(shape.size(), 1)};
  if (element_count(shape) == 0) return result;
  size_t old_axis = view.shape().size();
  int64_t left = 1;  // Of the current run.
  int64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0;) {
    while (left % shape[axis] != 0) {
      if (view.shape()[--old_axis] == 1) continue;
      if (left == 1) stride = view.strides[old_axis];
      if (view.strides[old_axis] != stride * left) return std::nullopt;
      left *= view.shape()[old_axis];
    }
    result.strides[axis] = stride;
    stride *= shape[axis];
    left /= shape[axis];
  }
  return result;
}

Layout Layout::pixels(int64_t rank) { return {channels_last(rank), rank - 1}; }

Layout Layout::along(const View& view, const Ints& axes) {
  Ints order = memory_order(view);
  sort_by(order, [&](int64_t axis) { return std::ranges::count(axes, axis); });
  return {order, std::ssize(order) - std::ssize(axes)};
}

int64_t Layout::rows(const Shape& shape) const {
  int64_t count = 1;
  for (int64_t i = 0; i < row_axes; ++i) count *= shape[order[i]];
  return count;
}

int64_t Layout::columns(const Shape& shape) const {
  int64_t count = 1;
  for (size_t i = row_axes; i < order.size(); ++i) count *= shape[order[i]];
  return count;
}

std::optional<View> as_matrix(const View& view, const Layout& layout) {
  return reshaped(permuted(view, layout.order), {layout.rows(view.shape()), layout.columns(view.shape())});
}

std::optional<View> as_rows(const View& view, const Layout& layout) {
  std::optional<View> matrix = as_matrix(view, layout);
  return matrix && matrix->strides[1] == 1 ? matrix : std::nullopt;
}

}  // namespace pdopt::engine
