// conv2d_transpose -> activations -> conv2d_transpose   ->   conv2d -> activations -> conv2d -> one shuffle
//
// The head of a text detector enlarges its map twice, with filters as large as their strides. Each pixel of such a
// result comes from one tap, but the shader visits them all. So both steps become 1x1 convolutions at the small size,
// which keep the taps as channels, and the one channel that is left is put in place at the end.
//
// The shuffle takes three more textures. It is done only where the wide tensor between the steps saves more than that,
// by taking over the texture of the layer before.
#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/write/writer.h"
#include "passes/matching.h"

namespace pdopt::paddlejs {
namespace {

// A transposed convolution whose taps tile its result. Its filter is [inputs, outputs, rows, columns].
struct Tiling {
  const Op* op;
  int64_t inputs, outputs, rows, columns;

  int64_t taps() const { return rows * columns; }
  double weight(int64_t input, int64_t output, int64_t tap) const {
    return op->input("Filter")->data->at((input * outputs + output) * taps() + tap);
  }
  double bias(int64_t output) const { return op->input("Bias") ? op->input("Bias")->data->at(output) : 0; }
};

std::optional<Tiling> as_tiling(const Op* op) {
  if (!op || op->type != ops::conv2d_transpose || op->attrs[attr::groups] != 1) return std::nullopt;
  const Value* filter = op->input("Filter");
  const Shape& x = op->input()->shape();
  if (x[0] != 1 || !filter->is_weight() || (op->input("Bias") && !op->input("Bias")->is_weight())) return std::nullopt;
  const Shape& shape = filter->shape();
  for (const size_t side : {0, 1}) {
    const Window window = window_of(op->attrs, side, x[2 + side], shape[2 + side]);
    if (window.stride < 2 || window.stride != shape[2 + side] || window.dilation != 1 || window.before != 0 ||
        op->result()->shape()[2 + side] != x[2 + side] * window.stride)
      return std::nullopt;
  }
  return Tiling{op, shape[0], shape[1], shape[2], shape[3]};
}

// Moves `value` back past the activations that only it needs, and gives them from last to first.
std::vector<const Op*> skip_activations(const Value*& value) {
  std::vector<const Op*> activations;
  while (const Op* op = sole_producer_of(value, Trait::kPointwise)) {
    activations.push_back(op);
    value = op->input();
  }
  return activations;
}

bool saves_memory(const Rewriter& rewriter, const Tiling& first, const Tiling& second) {
  constexpr int64_t kAddedTextures = 3;
  const Value* x = first.op->input();
  const Shape wide = with_dim(x->shape(), 1, first.outputs * first.taps());
  skip_activations(x);
  const Op* layer = sole_producer_of(x, ops::conv2d);
  return layer && layer->input()->shape() == wide && layer->input()->uses.size() == 1 && layer->input()->producer &&
         kAddedTextures * second.taps() <= first.outputs && !rewriter.is_disabled(kShareTextures.name);
}

Value* pointwise(Rewriter& rewriter, Value* x, const Tensor& filter, const Tensor& bias, int64_t groups) {
  return rewriter.op(ops::conv2d, {{"X", x}, {"Filter", rewriter.weight(filter)}, {"Bias", rewriter.weight(bias)}},
                     {{attr::groups, groups}});
}

// The channels are ordered by tap, and then by output.
Value* first_step(Rewriter& rewriter, const Tiling& first) {
  const int64_t channels = first.taps() * first.outputs;
  Tensor filter({DType::kFloat32, {channels, first.inputs, 1, 1}});
  Tensor bias({DType::kFloat32, {channels}});
  for (int64_t channel = 0; channel < channels; ++channel) {
    const int64_t output = channel % first.outputs;
    bias.set(channel, first.bias(output));
    for (int64_t input = 0; input < first.inputs; ++input)
      filter.set(channel * first.inputs + input, first.weight(input, output, channel / first.outputs));
  }
  return pointwise(rewriter, first.op->input(), filter, bias, 1);
}

// A channel for each pixel of the block that one pixel has grown to, row by row. Each row of first taps is a group.
Value* second_step(Rewriter& rewriter, Value* x, const Tiling& first, const Tiling& second) {
  const int64_t channels = first.taps() * second.taps();
  const int64_t width = first.columns * second.columns;
  const int64_t depth = first.columns * second.inputs;
  Tensor filter({DType::kFloat32, {channels, depth, 1, 1}});
  for (int64_t channel = 0; channel < channels; ++channel) {
    const int64_t tap = channel / width % second.rows * second.columns + channel % second.columns;
    const int64_t start = channel * depth + channel % width / second.columns * second.inputs;
    for (int64_t input = 0; input < second.inputs; ++input) filter.set(start + input, second.weight(input, 0, tap));
  }
  return pointwise(rewriter, x, filter, Tensor::filled({DType::kFloat32, {channels}}, second.bias(0)), first.rows);
}

}  // namespace

bool merge_upsampling_pairs(Rewriter& rewriter, Op& op) {
  const std::optional<Tiling> second = as_tiling(&op);
  if (!second || second->outputs != 1) return false;
  const Value* between = op.input();
  std::vector<const Op*> activations = skip_activations(between);
  const std::optional<Tiling> first = as_tiling(sole_producer_of(between, ops::conv2d_transpose));
  if (!first || !saves_memory(rewriter, *first, *second) || !rewriter.may_change_weights()) return false;

  Value* x = first_step(rewriter, *first);
  for (; !activations.empty(); activations.pop_back())
    x = rewriter.apply(activations.back()->type, x, activations.back()->attrs);
  x = second_step(rewriter, x, *first, *second);
  x = view(rewriter, x, {first->rows * second->rows, first->columns * second->columns, x->shape()[2], x->shape()[3]});
  return rewriter.replace(op, view(rewriter, rewriter.transpose(x, {2, 0, 3, 1}), op.result()->shape()));
}

}  // namespace pdopt::paddlejs
