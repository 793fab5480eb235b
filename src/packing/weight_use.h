// What rounding must know about how a weight is used.
#pragma once

#include "ir/graph.h"

namespace pdopt {

struct ChannelStatistics {
  double mean = 1;
  double variance = 1;
};

// A weight as a matrix of equal runs of values, which links each input channel to each output channel.
struct WeightUse {
  size_t rows = 1;
  size_t columns = 1;
  bool rows_are_outputs = true;
  std::vector<ChannelStatistics> inputs;  // Of what each input channel was seen to carry.

  size_t output_count() const { return rows_are_outputs ? rows : columns; }
  size_t input_count() const { return rows_are_outputs ? columns : rows; }
  size_t run_index(size_t output, size_t input) const {
    return rows_are_outputs ? output * columns + input : input * columns + output;
  }
};

// A layer is a convolution or a matrix product.
bool is_layer(const Op& op);
// Null if it has none, as when it multiplies two results.
const Value* weight_of(const Op& layer);

// `input` is the layer's X.
WeightUse observed_use(const Op& layer, const Tensor& input);
// For a weight that no layer was seen to use.
WeightUse assumed_use(const Shape& shape);

}  // namespace pdopt
