// A fill is a constant if it is small, and otherwise one value expanded to its shape.
#include <cmath>

#include "onnx/write/mappers/family.h"
#include "ops/copying.h"
#include "ops/geometry.h"

namespace pdopt::onnx {
namespace {

Wire filled(const Mapping& m, Wire shape) {
  constexpr int64_t kLargestStoredBytes = 4096;
  const Wire value = m.number(attr::value, m.dtype());
  if (!is_static(m.result_shape())) return expand(value, shape);
  if (!value->data || byte_size(m.op.result()->type) > kLargestStoredBytes) {
    return expand(value, m.network.ints(m.result_shape()));
  }
  return m.network.constant(broadcast_to(*value->data, m.result_shape()));
}

Wire map_fill_like_batch(Mapping& m) {
  const Ints& shape = m.attrs[attr::shape];
  const int64_t to = from_front(m.attrs[attr::output_dim_idx], rank(shape));
  Wires sizes;
  if (to > 0) sizes.push_back(m.network.ints({shape.begin(), shape.begin() + to}));
  sizes.push_back(size_of(m.in(), from_front(m.attrs[attr::input_dim_idx], rank(m.shape()))));
  if (to + 1 < rank(shape)) sizes.push_back(m.network.ints({shape.begin() + to + 1, shape.end()}));
  return filled(m, concat(sizes, 0));
}

// ONNX Runtime adds the step again and again, so real numbers are counted in float64.
Wire map_range(Mapping& m) {
  bool whole = !is_float(m.dtype());
  for (const auto& [slot, name] : m.op.def->attribute_operands) {
    const double known = m.attrs[AttributeKey<double>{name}];
    whole = whole && (m.is_open(name) ? !is_float(m.op.input(slot)->dtype()) : known == std::trunc(known));
  }
  if (m.dtype() == DType::kFloat32) {
    // Paddle counts them in float32, and ONNX Runtime would not.
    const auto given = [&](AttributeKey<double> key) { return m.number(key, DType::kFloat32); };
    const Wire count = cast(unary("Ceil", (given(attr::end) - given(attr::start)) / given(attr::step)), DType::kInt64);
    const Wire index = is_static(m.result_shape()) ? positions(m.network.ints(m.result_shape())) : positions(count);
    const auto is = [&](AttributeKey<double> key, double usual) { return !m.is_open(key) && m.attrs[key] == usual; };
    return cast(index, DType::kFloat32) * (is(attr::step, 1) ? Term(1) : given(attr::step)) +
           (is(attr::start, 0) ? Term(0) : given(attr::start));
  }
  const DType dtype = whole ? DType::kInt64 : DType::kFloat64;
  return node("Range", {m.number(attr::start, dtype), m.number(attr::end, dtype), m.number(attr::step, dtype)});
}

// Not by node(), which would make one node of two that look alike.
Wire map_random(Mapping& m) {
  const Wire like = expand(m.network.scalar(0, DType::kFloat32), m.ints(attr::shape));
  return m.network
      .add_node_with({}, m.attrs[attr::mode] == "normal" ? Word("RandomNormalLike") : "RandomUniformLike", {like},
                     {DType::kFloat32})
      .front();
}

}  // namespace

void add_fill_mappers(MapperTable& table) {
  table[ops::fill_constant] = [](Mapping& m) { return filled(m, m.ints(attr::shape)); };
  table[ops::fill_any_like] = [](Mapping& m) { return filled(m, shape_of(m.in())); };
  table[ops::fill_constant_batch_size_like] = map_fill_like_batch;
  table[ops::shape] = [](Mapping& m) { return shape_of(m.in()); };
  table[ops::random] = map_random;
  table[ops::range] = map_range;
}

}  // namespace pdopt::onnx
