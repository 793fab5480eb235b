// Loops over all the values of a weight. Where they take a list of numbers, the values fall into that many equal runs.
#pragma once

#include <span>

namespace pdopt {

// Writes each run, times its factor, to `scaled`.
void scale_runs(std::span<const float> values, std::span<const double> factors, float* scaled);
// The sum of all runs, each times its factor.
double weighted_sum(std::span<const float> values, std::span<const double> factors);
// Adds the sum of each run, times `factor`, to its total.
void add_run_sums(std::span<const float> values, double factor, std::span<double> totals);

bool has_magnitude_above(std::span<const float> values, float bound);

}  // namespace pdopt
