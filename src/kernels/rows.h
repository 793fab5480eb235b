// The kernels are the tuned loops. They are plain functions on pointers: none allocates memory or keeps any state.
#pragma once

#include <cstddef>

namespace pdopt::kernels {

using Index = std::ptrdiff_t;

// A matrix whose columns are neighbours in memory. For an image, a row is a pixel and the columns are its channels.
template <typename T>
struct Rows {
  T* data = nullptr;
  Index stride = 0;

  [[gnu::always_inline]] T* operator[](Index row) const { return data + row * stride; }
  [[gnu::always_inline]] Rows from(Index row, Index column = 0) const { return {data + row * stride + column, stride}; }
  operator Rows<const T>() const { return {data, stride}; }
};

using Input = Rows<const float>;
using Output = Rows<float>;

constexpr Index divided_up(Index count, Index by) { return (count + by - 1) / by; }
constexpr Index rounded_up(Index count, Index multiple) { return divided_up(count, multiple) * multiple; }

// A kernel's work falls into tasks that do not depend on each other. A call does the tasks from `begin` up to `end`.
struct Tasks {
  Index begin = 0;
  Index end = 0;
};

// How many tasks there are, and how many floats of scratch memory one call needs.
struct Workload {
  Index tasks = 0;
  Index scratch = 0;

  Tasks all() const { return {0, tasks}; }
};

}  // namespace pdopt::kernels
