// The convolution of single planes, each with a filter of its own, which a matrix product would do badly.
#pragma once

#include <vector>

#include "ops/geometry.h"

namespace pdopt {

class PlaneConvolver {
 public:
  // The shapes are NCHW.
  PlaneConvolver(const Window& rows, const Window& columns, const Shape& in, const Shape& out);

  // False if the paddings or the dilations are so large that padding a plane would cost more than it saves.
  static bool suits(const Window& rows, const Window& columns, const Shape& in);

  // Adds to `out`.
  void convolve(const float* plane, const float* filter, float* out);

 private:
  void pad(const float* plane);

  Window rows_;
  Window columns_;
  ptrdiff_t height_;
  ptrdiff_t width_;
  ptrdiff_t out_height_;
  ptrdiff_t out_width_;
  // A padded row is stored as one run for each remainder of a column by the stride, so that a tap reads neighbours.
  ptrdiff_t run_;
  std::vector<float> padded_;
  std::vector<ptrdiff_t> tap_offsets_;
};

}  // namespace pdopt
