// A pool is one node where ONNX can state its windows. Otherwise, as with adaptive windows that overlap, each side
// gathers the values of its windows and reduces them.
#include <algorithm>
#include <limits>

#include "onnx/write/mappers/family.h"
#include "onnx/write/mappers/window.h"

namespace pdopt::onnx {
namespace {

bool averages(const Mapping& m) { return m.attrs[attr::pooling_type] == "avg"; }

// Which of ONNX's two divisors are Paddle's: the number of inputs in a window, and the size of the window.
struct Divisors {
  bool inputs = true;
  bool window = true;
};

// These two restate `window` for a node that rounds down, and say whether that covers what Paddle's pool does.

bool fit_to_fixed_size(const Mapping& m, int64_t side, SideWindow& window, Divisors& divisors) {
  const int64_t size = m.shape()[2 + side];
  const int64_t count = m.result_shape()[2 + side];
  if (m.attrs[attr::adaptive]) window = {{size - (count - 1) * (size / count), size / count, 1, 0, 0}, false};
  const int64_t least_after = (count - 1) * window.stride + window.size - size - window.before;
  if (window.after < least_after || window.after >= least_after + window.stride) window.after = least_after;
  window.after = std::max<int64_t>(window.after, 0);
  if (window.after >= least_after + window.stride) return false;
  int64_t start = -window.before;
  for (const PoolSpan& span : pool_spans(m.attrs, side, size, count)) {
    if (span.begin != std::max<int64_t>(start, 0) || span.end != std::min(start + window.size, size)) return false;
    divisors.inputs = divisors.inputs && span.divisor == span.end - span.begin;
    divisors.window = divisors.window && span.divisor == window.size;
    start += window.stride;
  }
  return true;
}

bool fit_to_open_size(const Mapping& m, SideWindow& window, Divisors& divisors) {
  if (m.attrs[attr::adaptive]) return false;
  if (m.attrs[attr::ceil_mode]) window.after += window.stride - 1;
  const bool exclusive = m.attrs[attr::exclusive];
  if (window.has_open_padding) {
    divisors = {divisors.inputs && exclusive, false};
    return true;
  }
  // Paddle counts as much padding after the input as there is before it, and no more.
  divisors.inputs = divisors.inputs && (exclusive || window.before == 0);
  divisors.window = divisors.window && window.after <= window.before && (!exclusive || window.before == 0);
  return window.after >= 0;
}

Wire pool_node(const Mapping& m, Wire x, Windows windows) {
  if (has_open_padding(windows) && (m.attrs[attr::ceil_mode] || !suits_auto_pad(windows))) return {};
  Divisors divisors;
  for (const int64_t side : {0, 1}) {
    SideWindow& window = windows[side];
    const bool is_fixed = is_known(m.shape()[2 + side]) && m.result_shape()[2 + side] <= kLongestWalk;
    const bool fits = is_fixed ? fit_to_fixed_size(m, side, window, divisors) : fit_to_open_size(m, window, divisors);
    if (!fits || window.stride < 1 || std::max(window.before, window.after) >= window.size) return {};
  }
  Attributes attrs = window_attributes(windows);
  if (!averages(m)) return node("MaxPool", {x}, attrs);
  attrs.add("count_include_pad", !divisors.inputs);
  return divisors.inputs || divisors.window ? node("AveragePool", {x}, attrs) : Wire();
}

// What pool_spans() gives, as columns, before the spans are cut to the input.
struct Spans {
  Wire begin;
  Wire end;
  Wire longest;
};

Spans spans_along(const Mapping& m, const SideWindow& window, Wire size) {
  if (m.attrs[attr::adaptive]) {
    const Wire count = m.network.ints({window.size});
    const Wire index = unsqueeze(positions(count), {1});
    return {index * size / count, ((index + 1) * size + (count - 1)) / count, size / count + 2};
  }
  const auto [before, after] = margins_of(window, size);
  const int64_t rounding = m.attrs[attr::ceil_mode] ? window.stride - 1 : 0;
  const Wire count = (size + (before + after + (rounding - window.size))) / window.stride + 1;
  const Wire begin = unsqueeze(positions(count), {1}) * window.stride - before;
  return {begin, minimum(begin + window.size, size + before), m.network.ints({window.size})};
}

struct Pooled {
  Wire values;    // Maxima or sums.
  Wire divisors;  // A column.
};

// Short windows are filled up from one more value behind the input, which changes no sum and no maximum.
Pooled pooled_along(const Mapping& m, Wire x, int64_t axis, const SideWindow& window) {
  const Wire size = size_of(m.in(), axis);
  const Spans spans = spans_along(m, window, size);
  const Wire begin = maximum(spans.begin, 0);
  const Wire end = minimum(spans.end, size);
  const Wire index = begin + positions(spans.longest);
  const double neutral = averages(m) ? 0 : std::numeric_limits<float>::lowest();
  const Wire extended = pad(x, m.network.ints(with_dim(Ints(8), 4 + axis, 1)), neutral);
  const Wire values = gather(extended, axis, where(less(index, end), index, size));
  return {reduce(averages(m) ? Word("ReduceSum") : "ReduceMax", values, {axis + 1}, false),
          cast(m.attrs[attr::exclusive] ? end - begin : spans.end - spans.begin, DType::kFloat32)};
}

Wire map_pool(Mapping& m) {
  const Wire x = m.float_input();
  if (m.attrs[attr::global_pooling] || (m.attrs[attr::adaptive] && m.attrs[attr::ksize] == Ints{1, 1})) {
    return node(averages(m) ? Word("GlobalAveragePool") : "GlobalMaxPool", {x});
  }
  const Windows windows = windows_of(m, m.attrs[attr::ksize]);
  if (const Wire result = pool_node(m, x, windows)) return result;
  const Pooled rows = pooled_along(m, x, 2, windows[0]);
  const Pooled all = pooled_along(m, rows.values, 3, windows[1]);
  return averages(m) ? all.values / (rows.divisors * reshape(all.divisors, Ints{-1})) : all.values;
}

}  // namespace

void add_pooling_mappers(MapperTable& table) { table[ops::pool2d] = map_pool; }

}  // namespace pdopt::onnx
