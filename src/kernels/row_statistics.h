// What looks at all the values of a row together. In each of these a task is a row, which has at least one column.
#pragma once

#include "kernels/pooling.h"

namespace pdopt::kernels {

void softmax(Input in, Index columns, Output out, Tasks tasks);
// Writes only the largest value of each row's softmax.
void largest_of_softmax(Input in, Index columns, float* out, Tasks tasks);
// To a mean of 0 and a variance of 1.
void standardize(Input in, Index columns, float epsilon, Output out, Tasks tasks);
// Writes one value for each row, times `factor`.
void reduce_rows(Reduction reduction, Input in, Index columns, float factor, float* out, Tasks tasks);
// Of equal values, the first wins. The positions are int64_t if they are wide, and else int32_t.
void find_largest(Input in, Index columns, void* positions, bool are_wide, Tasks tasks);

}  // namespace pdopt::kernels
