// Pooling on NCHW tensors. Paddings are [top, bottom, left, right].
#include <algorithm>
#include <limits>
#include <numeric>

#include "ops/effort.h"
#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Result<Types> pool_rule(const Call& call) {
  TRY(require_rank(call, "X", 4));
  TRY(check_window_attributes(call.attrs));
  if (!is_one_of(call.attrs[attr::pooling_type], "max avg")) return invalid("pooling_type must be max or avg");
  Shape shape = call.shape();
  for (const size_t side : {0, 1}) {
    int64_t& size = shape[2 + side];
    const Window window = window_of(call.attrs, side, size, call.attrs[attr::ksize][side]);
    if (call.attrs[attr::global_pooling] || call.attrs[attr::adaptive]) {
      size = call.attrs[attr::global_pooling] ? 1 : window.size;
    } else if (!is_known(size)) {
      size = kUnknown;
    } else {
      const int64_t rounding = call.attrs[attr::ceil_mode] ? window.stride - 1 : 0;
      // As in Paddle, the division truncates: a window that overhangs by less than a stride still gives one value.
      size = (size + window.before + window.after - window.size + rounding) / window.stride + 1;
      if (size < 1) return invalid(cat("the input ", shape_text(call.shape()), " is smaller than the window"));
    }
  }
  return Types{{call.type().dtype, shape}};
}

float pool_window(const float* plane, int64_t width, const PoolSpan& rows, const PoolSpan& columns, bool average) {
  double sum = 0;
  float largest = std::numeric_limits<float>::lowest();
  for (int64_t row = rows.begin; row < rows.end && columns.begin < columns.end; ++row) {
    const float* begin = plane + row * width + columns.begin;
    const float* end = begin + (columns.end - columns.begin);
    if (average)
      sum += std::reduce(begin, end, 0.0);
    else
      largest = std::accumulate(begin, end, largest, [](float most, float value) { return std::max(most, value); });
  }
  return average ? static_cast<float>(sum / static_cast<double>(rows.divisor * columns.divisor)) : largest;
}

Status pool(const Call& call, std::span<Tensor> results) {
  const Shape& x = call.shape();
  const std::vector<PoolSpan> row_spans = pool_spans(call.attrs, 0, x[2], results[0].shape()[2]);
  const std::vector<PoolSpan> column_spans = pool_spans(call.attrs, 1, x[3], results[0].shape()[3]);
  const bool average = call.attrs[attr::pooling_type] == "avg";
  float* out = results[0].mutable_floats().data();
  for (int64_t plane = 0; plane < x[0] * x[1]; ++plane) {
    const float* values = call.tensor().floats().data() + plane * x[2] * x[3];
    for (const PoolSpan& rows : row_spans) {
      for (const PoolSpan& columns : column_spans) *out++ = pool_window(values, x[3], rows, columns, average);
    }
  }
  return kOk;
}

double pool_effort(const Op& op) {
  const auto window = static_cast<double>(element_count(op.attrs[attr::ksize]));
  return op.attrs[attr::adaptive]
             ? 0
             : count_from(op.result()) * std::min(window, count_from(op.input(), 2)) * kStepsPerValue;
}

}  // namespace

void add_pooling_ops(OpTable& table) {
  table
      .define(ops::pool2d, Trait::kInFloat32 | Trait::kHasChannels, "X",
              {{attr::pooling_type, "max"},
               {attr::ksize, Ints{1, 1}},
               {attr::strides, Ints{1, 1}},
               {attr::paddings, Ints{0, 0, 0, 0}},
               {attr::padding_algorithm, "EXPLICIT"},
               {attr::global_pooling, false},
               {attr::adaptive, false},
               {attr::exclusive, true},
               {attr::ceil_mode, false}},
              pool_rule, pool)
      .with_operands({{"KsizeTensor", attr::ksize}})
      .costing(pool_effort);
}

}  // namespace pdopt
