#include "passes/linear_layer.h"
#include "ops/vectorized/runs.h"

#include <algorithm>

namespace pdopt {

std::optional<LinearLayer> LinearLayer::of(const Op& op) {
  LinearLayer layer;
  layer.op_ = &op;
  if (has_trait(&op, Trait::kConvolves)) layer.kernel_slot_ = "Filter";
  if (op.type == ops::fc) layer.kernel_slot_ = "W";
  if (op.type == ops::matmul_v2 && op.input("Y")->rank() == 2 && !op.attrs[attr::trans_x]) layer.kernel_slot_ = "Y";
  if (layer.kernel_slot_.empty() || !op.def || !op.unknown_attrs.empty()) return std::nullopt;
  layer.kernel_ = op.input(layer.kernel_slot_);
  const auto is_usable = [](const Operand& operand) {
    return operand.value->dtype() == DType::kFloat32 && (operand.slot == "X" || operand.value->is_weight());
  };
  if (!std::ranges::all_of(op.inputs, is_usable) || element_count(layer.kernel_->shape()) == 0 ||
      !is_known(op.input()->shape()[layer.channel_axis()])) {
    return std::nullopt;
  }
  return layer;
}

int64_t LinearLayer::channel_axis() const { return kernel_slot_ == "Filter" ? 1 : op_->result()->rank() - 1; }

bool LinearLayer::sees_no_padding() const {
  if (!has_trait(op_, Trait::kConvolves)) return true;
  if (has_trait(op_, Trait::kTransposed)) return false;
  if (op_->attrs[attr::padding_algorithm] == "SAME") return element_count(kernel_->shape(), 2, kernel_->rank()) == 1;
  return std::ranges::max(op_->attrs[attr::paddings]) <= 0;
}

bool LinearLayer::shares_large_kernel() const {
  constexpr int64_t kUnnoticedBytes = 16384;
  return kernel_->uses.size() > 1 && byte_size(kernel_->type) > kUnnoticedBytes;
}

bool LinearLayer::rows_are_outputs() const {
  return op_->is(ops::conv2d, ops::conv3d) || (op_->type == ops::matmul_v2 && op_->attrs[attr::trans_y]);
}

std::vector<LinearLayer::Row> LinearLayer::rows() const {
  const Shape& shape = kernel_->shape();
  const std::span<const float> values = kernel_->data->floats();
  const int64_t rows_in_group = shape[0] / (kernel_slot_ == "Filter" ? op_->attrs[attr::groups] : 1);
  const size_t length = values.size() / shape[0];
  std::vector<Row> all;
  all.reserve(shape[0]);
  for (size_t row = 0; row < shape[0]; ++row) {
    all.push_back({values.subspan(row * length, length), static_cast<size_t>(row / rows_in_group * shape[1])});
  }
  return all;
}

Floats LinearLayer::bias() const {
  if (!has_bias()) return Floats(output_channels());
  const std::span<const float> values = op_->input("Bias")->data->floats();
  return {values.begin(), values.end()};
}

Tensor LinearLayer::kernel_scaled(const Floats& factors, Side side) const {
  const Floats by_channel = for_each_channel(factors, side);
  Tensor scaled(kernel_->type, Bytes::to_be_filled(kernel_->data->bytes().size()));
  float* next = scaled.mutable_floats().data();
  if ((side == Side::kOutputs) == rows_are_outputs()) {
    scale_runs(kernel_->data->floats(), by_channel, next);
    return scaled;
  }
  for (const auto& [values, first_column] : rows()) {
    scale_runs(values, std::span(by_channel).subspan(first_column, kernel_->shape()[1]), next);
    next += values.size();
  }
  return scaled;
}

Floats LinearLayer::response_to(const Floats& shifts) const {
  const Floats by_input = for_each_channel(shifts, Side::kInputs);
  const size_t columns = kernel_->shape()[1];
  Floats response(output_channels());
  size_t row = 0;
  for (const auto& [values, first_column] : rows()) {
    if (rows_are_outputs()) {
      response[row++] = weighted_sum(values, std::span(by_input).subspan(first_column, columns));
    } else {
      add_run_sums(values, by_input[row++], std::span(response).subspan(first_column, columns));
    }
  }
  return response;
}

Floats LinearLayer::for_each_channel(const Floats& numbers, Side side) const {
  const int64_t channels = side == Side::kOutputs ? output_channels() : op_->input()->shape()[channel_axis()];
  return numbers.size() == 1 ? Floats(channels, numbers[0]) : numbers;
}

Value* LinearLayer::bias_weight(Rewriter& rewriter, const Floats& values) const {
  if (!has_bias() && std::ranges::all_of(values, [](double each) { return each == 0; })) return nullptr;
  const std::vector<float> floats(values.begin(), values.end());
  return rewriter.weight(Tensor::of_floats({std::ssize(values)}, floats),
                         has_bias() ? op_->input("Bias")->name : cat(kernel_->name, ".bias"));
}

OpSpec LinearLayer::rebuilt(Rewriter& rewriter, Value* x, const Tensor* kernel, Value* bias) const {
  OpSpec spec = *op_;
  Value* weights = kernel ? rewriter.weight(*kernel, kernel_->name) : kernel_;
  if (op_->type == ops::matmul_v2 && bias) {
    return {
        ops::fc,
        {{"X", x}, {"W", op_->attrs[attr::trans_y] ? rewriter.transpose(weights, {1, 0}) : weights}, {"Bias", bias}}};
  }
  spec.set_input("X", x);
  spec.set_input(kernel_slot_, weights);
  spec.set_input("Bias", bias);
  return spec;
}

}  // namespace pdopt
