#include "kernels/row_statistics.h"

#include <algorithm>
#include <utility>

#include "kernels/functions.h"

namespace pdopt::kernels {
namespace {

// A call takes about so many values, so that its set-up counts for little and it still returns often.
constexpr Index kValuesOfACall = 4096;

template <typename Loop>
void in_calls(Tasks tasks, Index columns, Loop loop) {
  const Index rows = divided_up(kValuesOfACall, columns);
  for (Index row = tasks.begin; row < tasks.end; row += rows) loop(Tasks{row, std::min(row + rows, tasks.end)});
}

// Adds up term(at, count) over a row. Long rows go in parts, whose sums meet in a double.
template <typename Term>
PDOPT_INLINE float sum_over(Index columns, Term term) {
  constexpr Index kPart = 512;
  double total = 0;
  Index at = 0;
  while (at + kLanes <= columns) {
    Vector sums[2] = {};
    const Index end = std::min(at + kPart, columns);
    for (; at + 2 * kLanes <= end; at += 2 * kLanes) {
      for (Index v = 0; v < 2; ++v) sums[v] += term(at + v * kLanes, kLanes);
    }
    if (at + kLanes <= end) sums[0] += term(std::exchange(at, at + kLanes), kLanes);
    total += sum_of(sums[0] + sums[1]);
  }
  if (const Index left = columns - at; left > 0) {
    const Vector last = term(at, left);
    total += last[0] + (left > 1 ? last[1] : 0) + (left > 2 ? last[2] : 0);
  }
  return static_cast<float>(total);
}

PDOPT_INLINE float sum_of_row(const float* row, Index columns) {
  return sum_over(columns, [&](Index at, Index count) { return load_some(row + at, count); });
}

// As std::max over the row from its start: a NaN counts only if it is first.
PDOPT_INLINE float largest_of_row(const float* row, Index columns) {
  Vector most = splat(row[0]);
  if (columns < kLanes) {
    most = larger(most, load_some(row, columns));
  } else {
    Index at = 0;
    for (; at + 4 * kLanes <= columns; at += 4 * kLanes) {
      const Vector start = splat(row[0]);
      const auto of_two = [&](const float* two) { return larger(larger(start, load(two)), load(two + kLanes)); };
      most = larger(most, larger(of_two(row + at), of_two(row + at + 2 * kLanes)));
    }
    for (; at < columns; at += kLanes) most = larger(most, load(row + std::min(at, columns - kLanes)));
  }
  most = larger(most, __builtin_shufflevector(most, most, 2, 3, 0, 1));
  return larger(most, __builtin_shufflevector(most, most, 1, 0, 3, 2))[0];
}

// out = (row - centre) * factor
PDOPT_INLINE void rescale(const float* row, Index columns, Vector centre, float factor, float* out) {
  const Vector factors = splat(factor);
  Index at = 0;
  for (; at + kLanes <= columns; at += kLanes) store(out + at, (load(row + at) - centre) * factors);
  if (at < columns) store_some(out + at, (load_some(row + at, columns - at) - centre) * factors, columns - at);
}

PDOPT_LOOP void softmax_some(Input in, Index columns, Output out, Tasks rows) {
  const Exponential exponential;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const float* x = in[row];
    float* powers = out[row];
    const Vector largest = splat(largest_of_row(x, columns));
    const float total = sum_over(columns, [&](Index at, Index count) __attribute__((always_inline)) {
      const Vector power = exponential(load_some(x + at, count) - largest);
      store_some(powers + at, power, count);
      return power;
    });
    rescale(powers, columns, Vector{}, 1 / total, powers);
  }
}

PDOPT_LOOP void largest_of_some_softmaxes(Input in, Index columns, float* out, Tasks rows) {
  const Exponential exponential;
  // Even a million powers of this add nothing to a sum that holds a 1. Of many classes, most lie below it.
  const Vector negligible = constant(-32);
  for (Index row = rows.begin; row < rows.end; ++row) {
    const float* x = in[row];
    const Vector largest = splat(largest_of_row(x, columns));
    out[row] = 1 / sum_over(columns, [&](Index at, Index count) __attribute__((always_inline)) {
                 const Vector below = load_some(x + at, count) - largest;
                 return __builtin_reduce_and(below < negligible) != 0 ? Vector{} : exponential(below);
               });
  }
}

PDOPT_LOOP void standardize_some(Input in, Index columns, float epsilon, Output out, Tasks rows) {
  const auto count_of_values = static_cast<float>(columns);
  for (Index row = rows.begin; row < rows.end; ++row) {
    const float* x = in[row];
    // Counted from the first value, so that a row of equal values has exactly that mean.
    const Vector first = splat(x[0]);
    const float excess = sum_over(columns, [&](Index at, Index count) { return load_some(x + at, count) - first; });
    const Vector mean = first + splat(excess / count_of_values);
    const float squares = sum_over(columns, [&](Index at, Index count) {
      const Vector distance = load_some(x + at, count) - mean;
      return distance * distance;
    });
    rescale(x, columns, mean, 1 / __builtin_sqrtf(squares / count_of_values + epsilon), out[row]);
  }
}

PDOPT_LOOP void reduce_some(Reduction reduction, Input in, Index columns, float factor, float* out, Tasks rows) {
  for (Index row = rows.begin; row < rows.end; ++row)
    out[row] =
        factor * (reduction == Reduction::kSum ? sum_of_row(in[row], columns) : largest_of_row(in[row], columns));
}

PDOPT_LOOP void find_largest_in_some(Input in, Index columns, void* positions, bool are_wide, Tasks rows) {
  for (Index row = rows.begin; row < rows.end; ++row) {
    const float* x = in[row];
    const float largest = largest_of_row(x, columns);
    Index position = 0;
    // A NaN at the start is the answer, and any other is passed over.
    while (position + kLanes < columns && !__builtin_isnan(largest) &&
           __builtin_reduce_and(load(x + position) != largest) != 0)
      position += kLanes;
    while (x[position] != largest && !__builtin_isnan(largest)) ++position;
    if (are_wide) {
      static_cast<int64_t*>(positions)[row] = position;
    } else {
      static_cast<int32_t*>(positions)[row] = static_cast<int32_t>(position);
    }
  }
}

}  // namespace

void softmax(Input in, Index columns, Output out, Tasks tasks) {
  in_calls(tasks, columns, [&](Tasks rows) { softmax_some(in, columns, out, rows); });
}

void largest_of_softmax(Input in, Index columns, float* out, Tasks tasks) {
  in_calls(tasks, columns, [&](Tasks rows) { largest_of_some_softmaxes(in, columns, out, rows); });
}

void standardize(Input in, Index columns, float epsilon, Output out, Tasks tasks) {
  in_calls(tasks, columns, [&](Tasks rows) { standardize_some(in, columns, epsilon, out, rows); });
}

void reduce_rows(Reduction reduction, Input in, Index columns, float factor, float* out, Tasks tasks) {
  in_calls(tasks, columns, [&](Tasks rows) { reduce_some(reduction, in, columns, factor, out, rows); });
}

void find_largest(Input in, Index columns, void* positions, bool are_wide, Tasks tasks) {
  in_calls(tasks, columns, [&](Tasks rows) { find_largest_in_some(in, columns, positions, are_wide, rows); });
}

}  // namespace pdopt::kernels
