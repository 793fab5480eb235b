#include "ops/vectorized/depthwise.h"

#include <algorithm>
#include <cstring>

namespace pdopt {
namespace {

// So many sums stay in registers while all the taps are added to them.
constexpr ptrdiff_t kBlock = 16;
using Block = float __attribute__((vector_size(kBlock * sizeof(float))));

}  // namespace

bool PlaneConvolver::suits(const Window& rows, const Window& columns, const Shape& in) {
  constexpr int64_t kUsualMargin = 16;
  return std::max({rows.before, rows.after, rows.stride}) <= in[2] + kUsualMargin &&
         std::max({columns.before, columns.after, columns.stride}) <= in[3] + kUsualMargin &&
         std::min({rows.before, rows.after, columns.before, columns.after}) >= 0;
}

PlaneConvolver::PlaneConvolver(const Window& rows, const Window& columns, const Shape& in, const Shape& out)
    : rows_(rows),
      columns_(columns),
      height_(static_cast<ptrdiff_t>(in[2])),
      width_(static_cast<ptrdiff_t>(in[3])),
      out_height_(static_cast<ptrdiff_t>(out[2])),
      out_width_(static_cast<ptrdiff_t>(out[3])),
      run_(static_cast<ptrdiff_t>((columns.before + width_ + columns.after) / columns.stride + 1)),
      // The last block of the last row reads past it.
      padded_((rows.before + height_ + rows.after) * columns.stride * run_ + kBlock) {
  for (int64_t row = 0; row < rows.size; ++row) {
    for (int64_t column = 0; column < columns.extent(); column += columns.dilation) {
      const int64_t run = row * rows.dilation * columns.stride + column % columns.stride;
      tap_offsets_.push_back(static_cast<ptrdiff_t>(run * run_ + column / columns.stride));
    }
  }
}

// The zeros around the plane are never written, so they serve every plane.
void PlaneConvolver::pad(const float* plane) {
  const auto stride = static_cast<ptrdiff_t>(columns_.stride);
  for (ptrdiff_t first = 0; first < std::min(stride, width_); ++first) {
    const int64_t column = columns_.before + first;
    float* to = padded_.data() + (rows_.before * stride + column % stride) * run_ + column / stride;
    const ptrdiff_t count = (width_ - first + stride - 1) / stride;
    for (const float* from = plane + first; from < plane + height_ * width_; from += width_, to += stride * run_) {
      if (stride == 1) {  // Apart, so that the compiler can vectorize it.
        for (ptrdiff_t i = 0; i < count; ++i) to[i] = from[i];
      } else {
        for (ptrdiff_t i = 0; i < count; ++i) to[i] = from[i * stride];
      }
    }
  }
}

void PlaneConvolver::convolve(const float* plane, const float* filter, float* out) {
  pad(plane);
  const auto row_step = static_cast<ptrdiff_t>(rows_.stride * columns_.stride * run_);
  for (ptrdiff_t row = 0; row < out_height_; ++row) {
    for (ptrdiff_t column = 0; column < out_width_; column += kBlock) {
      const float* corner = padded_.data() + row * row_step + column;
      const float* weight = filter;
      Block sums{};
      for (const ptrdiff_t offset : tap_offsets_) {
        Block values;
        std::memcpy(&values, corner + offset, sizeof(Block));
        sums += values * *weight++;
      }
      float* to = out + row * out_width_ + column;
      const ptrdiff_t count = std::min(kBlock, out_width_ - column);
      if (count == kBlock) {
        Block before;
        std::memcpy(&before, to, sizeof(Block));
        sums += before;
        std::memcpy(to, &sums, sizeof(Block));
      } else {
        for (ptrdiff_t i = 0; i < count; ++i) to[i] += sums[i];
      }
    }
  }
}

}  // namespace pdopt
