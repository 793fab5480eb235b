#include <algorithm>

#include "kernels/convolution.h"
#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

Index patch_size(const Convolution& c) { return c.taps() * c.channels; }

// Then the input is its own matrix of patches.
bool is_pointwise(const Convolution& c) { return c.layers.is_plain() && c.rows.is_plain() && c.columns.is_plain(); }

PDOPT_INLINE bool is_inside(Index position, const Side& side) { return position >= 0 && position < side.in; }

// Copies one row of taps for `count` neighbouring pixels, of which the first is in the column `x`.
PDOPT_LOOP void gather_taps(const Side side, Index channels, Input line, Index x, Index count, Output patches) {
  const bool taps_touch = side.dilation == 1 && line.stride == channels;
  const Index run = side.taps * channels;
  float* patch = patches.data;
  for (Index first = x * side.stride - side.before; count > 0; --count, first += side.stride, patch += patches.stride) {
    if (taps_touch && first >= 0 && first + side.taps <= side.in) {
      copy_run(line[first], run, patch);
      continue;
    }
    for (Index tap = 0; tap < side.taps; ++tap) {
      const Index source = first + tap * side.dilation;
      if (is_inside(source, side)) {
        copy_run(line[source], channels, patch + tap * channels);
      } else {
        fill_run(0, channels, patch + tap * channels);
      }
    }
  }
}

void gather_patches(const Convolution& c, Input in, Index first_pixel, Index pixels, Output patches) {
  const Index run = c.columns.taps * c.channels;
  for (Index done = 0; done < pixels;) {
    const Index line = (first_pixel + done) / c.columns.out;
    const Index x = (first_pixel + done) % c.columns.out;
    const Index count = std::min(pixels - done, c.columns.out - x);
    const Index image = line / c.rows.out / c.layers.out;
    for (Index tap = 0; tap < c.layers.taps * c.rows.taps; ++tap) {
      const Index z =
          line / c.rows.out % c.layers.out * c.layers.stride - c.layers.before + tap / c.rows.taps * c.layers.dilation;
      const Index y = line % c.rows.out * c.rows.stride - c.rows.before + tap % c.rows.taps * c.rows.dilation;
      const Output part = patches.from(done, tap * run);
      if (is_inside(z, c.layers) && is_inside(y, c.rows)) {
        const Input source = in.from(((image * c.layers.in + z) * c.rows.in + y) * c.columns.in);
        gather_taps(c.columns, c.channels, source, x, count, part);
      } else {
        for (Index pixel = 0; pixel < count; ++pixel) fill_run(0, run, part[pixel]);
      }
    }
    done += count;
  }
}

Index patch_weights_size(const Convolution& c) { return c.groups * packed_size(patch_size(c), c.filters); }

void pack_patch_weights(const Convolution& c, const float* filter, float* packed) {
  for (Index group = 0; group < c.groups; ++group) {
    pack({filter + group * c.filters * patch_size(c), c.filters, patch_size(c), c.channels, c.taps(), c.taps(), 1},
         packed + group * packed_size(patch_size(c), c.filters));
  }
}

Blocks blocks_of(const Convolution& c) { return {c.out_pixels(), patch_size(c), c.filters}; }

Packed weights_of(const Convolution& c, Index group) {
  return {c.weights + group * packed_size(patch_size(c), c.filters), patch_size(c), c.filters, c.is_int8};
}

Index patches_scratch(const Convolution& c) {
  return is_pointwise(c) ? 0 : rounded_up(std::min(blocks_of(c).most_rows(), c.out_pixels()) * patch_size(c), kLanes);
}

Workload patch_workload(const Convolution& c) {
  const Blocks blocks = blocks_of(c);
  return {blocks.count(), patches_scratch(c) + region_scratch(blocks.most_rows(), weights_of(c, 0))};
}

void convolve_patches(const Convolution& c, Input in, const Finish& finish, Output out, Tasks tasks, float* scratch) {
  const Blocks blocks = blocks_of(c);
  const Index depth = patch_size(c);
  float* spare = scratch + patches_scratch(c);
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    const Region region = blocks[task];
    const bool has_all_filters = region.columns == c.filters;
    for (Index group = 0; group < c.groups; ++group) {
      Input patches = in.from(0, group * c.channels);
      if (is_pointwise(c)) {
        patches = patches.from(region.first_row);
      } else {
        gather_patches(c, patches, region.first_row, region.rows, {scratch, depth});
        patches = {scratch, depth};
      }
      const Index first = group * c.filters;
      multiply_region(patches, weights_of(c, group), {finish.bias + first, finish.bounds}, out.from(0, first), region,
                      spare);
      if (!has_all_filters)
        apply_chain(finish.chain, out, out,
                    {region.first_row, region.rows, first + region.first_column, region.columns});
    }
    if (has_all_filters) apply_chain(finish.chain, out, out, {region.first_row, region.rows, 0, c.groups * c.filters});
  }
}

}  // namespace

const ConvolutionMethod kByPatches{patch_weights_size, pack_patch_weights, patch_workload, convolve_patches};

}  // namespace pdopt::kernels
