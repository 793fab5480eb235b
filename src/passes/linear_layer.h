// Convolutions and matrix products by a weight, seen alike: so many channels in, so many out, and a bias.
#pragma once

#include "passes/rewriter.h"

namespace pdopt {

class LinearLayer {
 public:
  enum class Side : uint8_t { kInputs, kOutputs };

  // Nothing unless the op is such a layer in float32, and its kernel and bias are weights.
  static std::optional<LinearLayer> of(const Op& op);

  // The axis of the channels, in the input and in the result.
  int64_t channel_axis() const;
  int64_t output_channels() const { return op_->result()->shape()[channel_axis()]; }
  bool has_bias() const { return op_->input("Bias") != nullptr; }
  // Whether every output sees every weight of its channel applied to a real input, rather than to padding.
  bool sees_no_padding() const;
  // Whether changing the kernel would mean storing a noticeable copy of it.
  bool shares_large_kernel() const;

  // The rest need the weights. They take a number for each channel, or one for all.
  Floats bias() const;
  // A copy, with each weight multiplied by the factor of its channel on that side.
  Tensor kernel_scaled(const Floats& factors, Side side) const;
  // What each output channel gains when each input channel is shifted.
  Floats response_to(const Floats& shifts) const;

  // The same layer with other inputs. A null kernel stays as it is.
  OpSpec rebuilt(Rewriter& rewriter, Value* x, const Tensor* kernel, Value* bias) const;
  // Null if it is zero and the layer had none.
  Value* bias_weight(Rewriter& rewriter, const Floats& values) const;

 private:
  // The kernel's first axis has the channels of one side, and its second those of one group of the other side.
  struct Row {
    std::span<const float> values;
    size_t first_column;  // The first channel of the row's group.
  };

  bool rows_are_outputs() const;
  std::vector<Row> rows() const;
  Floats for_each_channel(const Floats& numbers, Side side) const;

  const Op* op_ = nullptr;
  SlotName kernel_slot_;
  Value* kernel_ = nullptr;
};

}  // namespace pdopt
