#include "ops/vectorized/runs.h"

#include <cmath>

namespace pdopt {

void scale_runs(std::span<const float> values, std::span<const double> factors, float* scaled) {
  const float* next = values.data();
  const size_t run = values.size() / factors.size();
  if (run == 1) {  // Apart, so that the compiler can vectorize it.
    for (const double factor : factors) *scaled++ = static_cast<float>(*next++ * factor);
    return;
  }
  for (const double factor : factors) {
    for (size_t i = 0; i < run; ++i) *scaled++ = static_cast<float>(*next++ * factor);
  }
}

double weighted_sum(std::span<const float> values, std::span<const double> factors) {
  const float* next = values.data();
  const size_t run = values.size() / factors.size();
  double sum = 0;
  for (const double factor : factors) {
    for (size_t i = 0; i < run; ++i) sum += *next++ * factor;
  }
  return sum;
}

void add_run_sums(std::span<const float> values, double factor, std::span<double> totals) {
  const float* next = values.data();
  const size_t run = values.size() / totals.size();
  for (double& total : totals) {
    for (size_t i = 0; i < run; ++i) total += *next++ * factor;
  }
}

bool has_magnitude_above(std::span<const float> values, float bound) {
  int found = 0;  // Not a search that stops early, which could not be vectorized.
#pragma clang loop interleave_count(4)
  for (const float value : values) found |= std::abs(value) > bound ? 1 : 0;
  return found != 0;
}

}  // namespace pdopt
