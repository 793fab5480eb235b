// How far one answer is from another.
#pragma once

#include "ir/tensor.h"

namespace pdopt {

// Of the finite values.
double largest_magnitude(const Tensor& tensor);

// The largest difference, relative to the largest finite magnitude in `expected`. Infinite if the sizes differ, or if a
// value that is not finite is not the same in both: NaN, infinity and minus infinity are three different answers.
double relative_difference(const Tensor& expected, const Tensor& actual);

}  // namespace pdopt
