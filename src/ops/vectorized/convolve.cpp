#include "ops/vectorized/convolve.h"

#include <algorithm>

#include "ops/family.h"
#include "ops/vectorized/depthwise.h"
#include "ops/vectorized/matrix_product.h"

namespace pdopt {
namespace {

// Pairs each position of a coarse plane with the position of a fine plane that one tap of the filter links it to.
// A convolution reads the fine plane; a transposed one writes it. Sizes are native integers, for the inner loops.
class Taps {
 public:
  Taps(const Call& call, const Shape& fine, const Shape& coarse)
      : rows_(window_along(call, 0)), columns_(window_along(call, 1)), fine_(fine), coarse_(coarse) {}

  int64_t count() const { return rows_.size * columns_.size; }
  bool is_identity() const {
    return count() == 1 && fine_[2] == coarse_[2] && fine_[3] == coarse_[3] && rows_.stride * columns_.stride == 1 &&
           rows_.before + columns_.before == 0;
  }

  // Calls visit(fine index, coarse index counted from `first_row`) for the coarse rows [first_row, end_row).
  template <typename Visit>
  void for_each_pair(int64_t tap, int64_t first_row, int64_t end_row, Visit visit) const {
    const int64_t shift = (tap % columns_.size) * columns_.dilation - columns_.before;
    const auto step = static_cast<ptrdiff_t>(columns_.stride);
    const int64_t begin = std::max<int64_t>((step - 1 - shift) / step, 0);
    const auto length = static_cast<ptrdiff_t>(std::min((fine_[3] - shift + step - 1) / step, coarse_[3]) - begin);
    for (int64_t row = first_row; row < end_row; ++row) {
      const int64_t fine_row = row * rows_.stride + (tap / columns_.size) * rows_.dilation - rows_.before;
      if (fine_row < 0 || fine_row >= fine_[2]) continue;
      const auto fine = static_cast<ptrdiff_t>(fine_row * fine_[3] + begin * step + shift);
      const auto coarse = static_cast<ptrdiff_t>((row - first_row) * coarse_[3] + begin);
      if (step == 1) {  // Apart, so that the compiler can vectorize it.
        for (ptrdiff_t i = 0; i < length; ++i) visit(fine + i, coarse + i);
      } else {
        for (ptrdiff_t i = 0; i < length; ++i) visit(fine + i * step, coarse + i);
      }
    }
  }

 private:
  Window rows_;
  Window columns_;
  const Shape& fine_;
  const Shape& coarse_;
};

void start_from_bias(const Call& call, Tensor& out) {
  if (!call.has("Bias")) return;
  const AroundAxis around(out.shape(), 1);
  for (int64_t plane = 0; plane < around.outer * around.size; ++plane) {
    std::fill_n(out.mutable_floats().data() + plane * around.inner, around.inner,
                call.tensor("Bias").floats()[plane % around.size]);
  }
}

// One group of one image: unrolls the input's patches, a band of rows at a time, and multiplies by the filter.
void convolve_group(const Taps& taps, const float* x, const Shape& x_shape, int64_t channels, const float* filter,
                    int64_t filters, float* out, const Shape& out_shape) {
  constexpr int64_t kBandValues = 1 << 18;
  const int64_t in_plane = x_shape[2] * x_shape[3];
  const int64_t out_plane = out_shape[2] * out_shape[3];
  const int64_t depth = channels * taps.count();
  if (taps.is_identity()) {
    add_matrix_product({filter}, {x}, filters, depth, out_plane, out, out_plane);
    return;
  }

  const int64_t band = std::max<int64_t>(kBandValues / (depth * out_shape[3]), 1);
  std::vector<float> patches;
  for (int64_t row = 0; row < out_shape[2]; row += band) {
    const int64_t end = std::min(row + band, out_shape[2]);
    const int64_t columns = (end - row) * out_shape[3];
    patches.assign(depth * columns, 0);
    for (int64_t i = 0; i < depth; ++i) {
      const float* plane = x + i / taps.count() * in_plane;
      float* patch = patches.data() + i * columns;
      taps.for_each_pair(i % taps.count(), row, end, [&](auto from, auto to) { patch[to] = plane[from]; });
    }
    add_matrix_product({filter}, {patches.data()}, filters, depth, columns, out + row * out_shape[3], out_plane);
  }
}

}  // namespace

Status convolve(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  start_from_bias(call, out);
  const Taps taps(call, call.shape(), out.shape());
  const int64_t groups = call.attrs[attr::groups];
  const int64_t blocks = call.shape()[0] * groups;
  const Tensor& filter = call.tensor("Filter");
  const Window rows = window_along(call, 0);
  const Window columns = window_along(call, 1);
  std::optional<PlaneConvolver> depthwise;
  if (filter.shape()[0] == groups && filter.shape()[1] == 1 && PlaneConvolver::suits(rows, columns, call.shape()))
    depthwise.emplace(rows, columns, call.shape(), out.shape());
  const std::span<const float> x = call.tensor().floats();
  for (int64_t block = 0; block < blocks; ++block) {
    const float* from = x.data() + block * (std::ssize(x) / blocks);
    const float* weights = filter.floats().data() + block % groups * (filter.size() / groups);
    float* to = out.mutable_floats().data() + block * (out.size() / blocks);
    if (depthwise)
      depthwise->convolve(from, weights, to);
    else
      convolve_group(taps, from, call.shape(), filter.shape()[1], weights, filter.shape()[0] / groups, to, out.shape());
  }
  return kOk;
}

Status convolve_transposed(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  start_from_bias(call, out);
  const Shape& x = call.shape();
  const Tensor& filter = call.tensor("Filter");
  const Taps taps(call, out.shape(), x);
  const int64_t groups = call.attrs[attr::groups];
  const int64_t channels = x[1] / groups;
  const int64_t in_plane = x[2] * x[3];
  const int64_t patch_rows = filter.shape()[1] * taps.count();
  std::vector<float> patches;
  for (int64_t block = 0; block < x[0] * groups; ++block) {
    patches.assign(patch_rows * in_plane, 0);
    add_matrix_product({filter.floats().data() + block % groups * channels * patch_rows, true},
                       {call.tensor().floats().data() + block * channels * in_plane}, patch_rows, channels, in_plane,
                       patches.data(), in_plane);
    for (int64_t i = 0; i < patch_rows; ++i) {
      const int64_t channel = block * filter.shape()[1] + i / taps.count();
      float* plane = out.mutable_floats().data() + channel * out.shape()[2] * out.shape()[3];
      const float* patch = patches.data() + i * in_plane;
      taps.for_each_pair(i % taps.count(), 0, x[2], [&](auto to, auto from) { plane[to] += patch[from]; });
    }
  }
  return kOk;
}

}  // namespace pdopt
