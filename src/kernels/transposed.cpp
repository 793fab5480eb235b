// A task is one row of the result. For each row of taps that reaches it, a row of the input is multiplied by those
// taps' weights, and the products are added where they land. So no two tasks write the same value.
#include <algorithm>
#include <cstdint>

#include "kernels/convolution.h"
#include "kernels/vector.h"

namespace pdopt::kernels {
namespace {

// The weights are a packed matrix for each group and each row of taps, with the filters of one tap after another.
Index tap_rows(const Convolution& c) { return c.layers.taps * c.rows.taps; }
Index spread_width(const Convolution& c) { return c.columns.taps * c.filters; }
Index tap_row_size(const Convolution& c) { return packed_size(c.channels, spread_width(c)); }
Index pixels_at_once(const Convolution& c) { return rows_of_a_block(c.channels, spread_width(c)); }

// The position of the input that a tap links to this one of the result, or -1.
Index source_of(const Side& side, Index position, Index tap) {
  const int64_t spread = int64_t{position} + side.before - int64_t{tap} * side.dilation;
  return spread >= 0 && spread % side.stride == 0 && spread / side.stride < side.in ? spread / side.stride : -1;
}

Index transposed_weights_size(const Convolution& c) { return c.groups * tap_rows(c) * tap_row_size(c); }

// The filter is [channels of all groups, filters of one group, taps].
void pack_transposed_weights(const Convolution& c, const float* filter, float* packed) {
  for (Index matrix = 0; matrix < c.groups * tap_rows(c); ++matrix) {
    const float* first =
        filter + matrix / tap_rows(c) * c.channels * c.filters * c.taps() + matrix % tap_rows(c) * c.columns.taps;
    for (Index column = 0; column < rounded_up(spread_width(c), kPanel); ++column) {
      float* target = packed + matrix * tap_row_size(c) + column / kPanel * kPanel * c.channels + column % kPanel;
      const Index offset = column % c.filters * c.taps() + column / c.filters;
      for (Index channel = 0; channel < c.channels; ++channel)
        target[channel * kPanel] = column < spread_width(c) ? first[channel * c.filters * c.taps() + offset] : 0;
    }
  }
}

Workload transposed_workload(const Convolution& c) {
  return {c.batch * c.layers.out * c.rows.out, (pixels_at_once(c) + 1) * spread_width(c) + kPanel};
}

PDOPT_LOOP void repeat_row(const float* values, Index columns, Index rows, Output out) {
  for (Index row = 0; row < rows; ++row) copy_run(values, columns, out[row]);
}

// Adds the products of the pixels from `first` on, for one tap.
void add_tap(const Side& side, Index tap, Input products, Index first, Index pixels, Index filters, Output line) {
  const int64_t landing = int64_t{first} * side.stride + int64_t{tap} * side.dilation - side.before;
  const int64_t skipped = landing < 0 ? (side.stride - 1 - landing) / side.stride : 0;
  const int64_t reaching = std::min<int64_t>(pixels, (side.out - landing + side.stride - 1) / side.stride);
  if (reaching <= skipped) return;
  const Output targets{line[landing + skipped * side.stride], reaching - skipped > 1 ? side.stride * line.stride : 0};
  const Link addition{.formula = Formula::kAdd, .operand = products.from(skipped)};
  apply_chain({&addition, 1}, targets, targets, {0, static_cast<Index>(reaching - skipped), 0, filters});
}

// Adds what one row of the input gives through one row of taps.
void spread_row(const Convolution& c, Input source, const Packed& weights, Output line, float* scratch) {
  const float* zeros = scratch;
  const Output products{scratch + weights.columns + kPanel, weights.columns};
  for (Index x = 0, most = pixels_at_once(c); x < c.columns.in; x += most) {
    const Index pixels = std::min(most, c.columns.in - x);
    multiply_region(source.from(x), weights, {zeros}, products, {0, pixels, 0, weights.columns});
    for (Index tap = 0; tap < c.columns.taps; ++tap)
      add_tap(c.columns, tap, products.from(0, tap * c.filters), x, pixels, c.filters, line);
  }
}

// Then the taps of neighbouring pixels lie end to end, and the products are the row of the result as they are.
bool tiles_exactly(const Convolution& c, Output out) {
  const auto tiles = [](const Side& side) {
    return side.taps == side.stride && side.dilation == 1 && side.before == 0 &&
           side.out == int64_t{side.in} * side.taps;
  };
  return c.groups == 1 && out.stride == c.filters && tiles(c.layers) && tiles(c.rows) && tiles(c.columns);
}

void convolve_transposed(const Convolution& c, Input in, const Finish& finish, Output out, Tasks tasks,
                         float* scratch) {
  const Index all_filters = c.groups * c.filters;
  const bool is_tiled = tiles_exactly(c, out);
  fill_run(0, spread_width(c) + kPanel, scratch);
  if (is_tiled) repeat_row(finish.bias, c.filters, c.columns.taps, {scratch, c.filters});
  const Link clamp{.bounds = finish.bounds};
  for (Index task = tasks.begin; task < tasks.end; ++task) {
    const Region region{task * c.columns.out, c.columns.out, 0, all_filters};
    const Output line = out.from(region.first_row);
    if (!is_tiled) repeat_row(finish.bias, all_filters, region.rows, line);
    for (Index tap = 0; tap < tap_rows(c); ++tap) {
      const Index z = source_of(c.layers, task / c.rows.out % c.layers.out, tap / c.rows.taps);
      const Index y = source_of(c.rows, task % c.rows.out, tap % c.rows.taps);
      if (z < 0 || y < 0) continue;
      const Input source =
          in.from(((task / c.rows.out / c.layers.out * c.layers.in + z) * c.rows.in + y) * c.columns.in);
      for (Index group = 0; group < c.groups; ++group) {
        const Packed weights{c.weights + (group * tap_rows(c) + tap) * tap_row_size(c), c.channels, spread_width(c)};
        if (is_tiled) {
          multiply(source, c.columns.in, weights, {scratch, finish.bounds}, {line.data, weights.columns},
                   product_workload(c.columns.in, weights).all());
        } else {
          spread_row(c, source.from(0, group * c.channels), weights, line.from(0, group * c.filters), scratch);
        }
      }
    }
    if (!is_tiled && finish.bounds != Bounds{}) apply_chain({&clamp, 1}, out, out, region);
    apply_chain(finish.chain, out, out, region);
  }
}

}  // namespace

const ConvolutionMethod kTransposed{transposed_weights_size, pack_transposed_weights, transposed_workload,
                                    convolve_transposed};

}  // namespace pdopt::kernels
