// Buffers of exactly the size that a kernel is promised, so that the sanitizers see every step outside them.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "kernels/chain.h"

namespace pdopt::kernels::testing {

using Numbers = std::vector<float>;

inline Numbers random_numbers(Index count, float largest = 1) {
  std::minstd_rand random(count + 1);
  std::uniform_real_distribution<float> between(-largest, largest);
  Numbers numbers(count);
  for (float& number : numbers) number = between(random);
  return numbers;
}

// A matrix whose rows have a gap between them, which no kernel may touch.
struct GappedRows {
  static constexpr float kUntouched = 12345;

  GappedRows(Index rows, Index columns, Index gap)
      : columns(columns), stride(columns + gap), values(rows * stride - gap, kUntouched) {}

  Output rows() { return {values.data(), stride}; }
  void fill(const Numbers& dense) {
    for (Index i = 0; i < std::ssize(dense); ++i) rows()[i / columns][i % columns] = dense[i];
  }

  ::testing::AssertionResult holds(const std::vector<double>& dense, double tolerance) const {
    for (Index i = 0; i < std::ssize(values); ++i) {
      const double wanted = i % stride < columns ? dense[i / stride * columns + i % stride] : kUntouched;
      if (values[i] == wanted || std::abs(values[i] - wanted) <= tolerance * std::max(1.0, std::abs(wanted))) continue;
      return ::testing::AssertionFailure()
             << "row " << i / stride << ", column " << i % stride << " is " << values[i] << " and not " << wanted;
    }
    return ::testing::AssertionSuccess();
  }

  Index columns;
  Index stride;
  Numbers values;
};

}  // namespace pdopt::kernels::testing
