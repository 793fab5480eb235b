#include "onnx/write/mappers/family.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire map_join(Mapping& m) {
  const int64_t axis = from_front(m.attrs[attr::axis], rank(m.result_shape()));
  Wires parts = m.list();
  for (Wire& part : parts) part = unsqueeze(cast(part, m.dtype()), m.op.type == ops::stack ? Ints{axis} : Ints{});
  return concat(parts, axis);
}

// Paddle keeps a size with -1. Expand broadcasts, so there 1 does that.
Wire map_expand(Mapping& m) {
  if (is_static(m.result_shape())) return expand(m.in(), m.network.ints(m.result_shape()));
  const Wire shape = m.ints(attr::shape);
  return expand(m.in(), m.attrs[attr::shape] == m.result_shape() ? shape : where(less(shape, 0), 1, shape));
}

Wire map_tile(Mapping& m) {
  const int64_t dims = rank(m.result_shape());
  if (dims == 0) return m.in();
  Wire times = m.ints(attr::repeat_times);
  if (const int64_t missing = dims - rank(m.attrs[attr::repeat_times]); missing > 0) {
    times = concat({m.network.ints(Ints(missing, 1)), times}, 0);
  }
  return node("Tile", {unsqueeze(m.in(), iota(dims - rank(m.shape()))), times});
}

// One Gather copies whole planes, whatever their size.
Wire map_shuffle_channel(Mapping& m) {
  const int64_t groups = shuffle_factor(m.attrs);
  const Wire channels = size_of(m.in(), 1);
  const Wire index = positions(channels);
  return gather(m.in(), 1, modulo(index, groups) * (channels / groups) + index / groups);
}

// SpaceToDepth orders its channels otherwise than Paddle, and DepthToSpace takes no integers.
Wire map_pixel_shuffle(Mapping& m) {
  const Wire x = m.in();
  const bool to_space = m.op.type == ops::pixel_shuffle;
  if (to_space && is_float(x->dtype)) {
    return node("DepthToSpace", {x}, {{"blocksize", shuffle_factor(m.attrs)}, {"mode", "CRD"}});
  }
  const Wire by = m.network.ints({shuffle_factor(m.attrs)});
  const Wire batch = m.network.ints({0});
  const Wire rest = m.network.ints({-1});
  const Wire height = size_of(x, 2);
  const Wire width = size_of(x, 3);
  const Wires split =
      to_space ? Wires{batch, rest, by, by, height, width} : Wires{batch, rest, height / by, by, width / by, by};
  const Wires joined =
      to_space ? Wires{batch, rest, height * by, width * by} : Wires{batch, rest, height / by, width / by};
  const Ints order = shuffle_as_transpose(m.op.type, m.attrs, m.shape()).order;
  return reshape(transpose(reshape(x, concat(split, 0)), order), concat(joined, 0));
}

}  // namespace

void add_movement_mappers(MapperTable& table) {
  table[ops::transpose2] = [](Mapping& m) { return transpose(m.in(), m.attrs[attr::order]); };
  table[ops::concat] = map_join;
  table[ops::stack] = map_join;
  table[ops::expand_v2] = map_expand;
  table[ops::tile] = map_tile;
  table[ops::shuffle_channel] = map_shuffle_channel;
  table[ops::pixel_shuffle] = map_pixel_shuffle;
  table[ops::pixel_unshuffle] = map_pixel_shuffle;
}

}  // namespace pdopt::onnx
