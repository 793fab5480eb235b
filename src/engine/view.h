// Where a tensor's values lie in a buffer. With any strides allowed, a transpose, a slice or a reshape is just another
// view of the same values, and an image whose channels come last still has Paddle's order of axes.
#pragma once

#include <optional>

#include "ir/shape.h"

namespace pdopt::engine {

struct View {
  uint32_t buffer = 0;
  int64_t offset = 0;  // This and the strides count values.
  TensorType type;
  Ints strides;

  const Shape& shape() const { return type.shape; }
  bool operator==(const View&) const = default;
};

// An order lists the axes from the outermost in memory to the innermost.
Ints dense_strides(const Shape& shape, const Ints& order);
// Axes of one value come first, and then those that are broadcast.
Ints memory_order(const View& view);
// Whether the values lie end to end, in the order of the axes.
bool is_plain(const View& view);

View permuted(const View& view, const Ints& order);
View broadcast(const View& view, const Shape& shape);
View narrowed(View view, int64_t axis, int64_t start, int64_t count, int64_t step = 1);
// Nothing if the values would have to move.
std::optional<View> reshaped(const View& view, const Shape& shape);

// How a kernel sees a tensor as a matrix: the first `row_axes` of `order` are its rows, and the others its columns.
struct Layout {
  Ints order;
  int64_t row_axes;

  static Layout plain(int64_t rank, int64_t row_axes) { return {iota(rank), row_axes}; }
  static Layout pixels(int64_t rank);
  // The columns are these axes. All keep the order that they have in `view`.
  static Layout along(const View& view, const Ints& axes);

  int64_t rows(const Shape& shape) const;
  int64_t columns(const Shape& shape) const;
};

// A view of rank 2, if rows and columns each have one stride.
std::optional<View> as_matrix(const View& view, const Layout& layout);
// The same, if the columns are also neighbours, as kernels want them.
std::optional<View> as_rows(const View& view, const Layout& layout);

}  // namespace pdopt::engine
