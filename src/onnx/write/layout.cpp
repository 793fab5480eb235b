#include "onnx/write/layout.h"

#include <algorithm>
#include <cmath>

#include "onnx/write/arithmetic.h"
#include "onnx/write/folding.h"

namespace pdopt::onnx {
namespace {

// From opset 13, Squeeze, Unsqueeze and Split take their list as an input rather than as an attribute.
Wires with_list(Word type, Wire x, Word name, const Ints& list, Attributes attrs, size_t results) {
  Network& network = x.network();
  const bool as_input = network.opset() >= 13;
  if (!as_input) attrs.add(name, list);
  return network.add_node(type, {x, as_input ? network.ints(list) : Wire()}, std::move(attrs),
                          std::vector(results, x->dtype));
}

}  // namespace

Wire size_of(Wire x, int64_t axis) { return sizes_of(x, axis, axis + 1); }

Wire sizes_of(Wire x, int64_t begin, int64_t end) {
  if (x->shape) {
    const Shape sizes(x->shape->begin() + begin, x->shape->begin() + end);
    if (is_static(sizes)) return x.network().ints(sizes);
  }
  if (x.network().opset() < 15 || !x->shape || end - begin == rank(*x->shape)) return slice(shape_of(x), 0, begin, end);
  const Wire sizes = node("Shape", {x}, {{"start", begin}, {"end", end}}, DType::kInt64);
  sizes->shape = Shape{end - begin};
  return sizes;
}

Wire shape_of(Wire x) {
  if (x->shape && is_static(*x->shape)) return x.network().ints(*x->shape);
  const Wire shape = node("Shape", {x}, {}, DType::kInt64);
  if (x->shape) shape->shape = Shape{rank(*x->shape)};
  return shape;
}

Wire positions(Wire count) {
  constexpr int64_t kLongestStored = 4096;
  Network& network = count.network();
  if (count->data && count->data->int_at(0) <= kLongestStored) {
    return network.ints(iota(std::max<int64_t>(count->data->int_at(0), 0)));
  }
  return node("Range", {network.scalar(0, DType::kInt64), reshape(count, Ints{}), network.scalar(1, DType::kInt64)});
}

Wire reshape(Wire x, const Ints& shape) {
  if (x->shape && (shape == Ints{-1} ? rank(*x->shape) == 1 : is_static(shape) && shape == *x->shape)) return x;
  if (const Wire known = folded(ops::reshape2, {x}, {{attr::shape, shape}})) return known;
  // Without a 0, the shape owes nothing to that of the input.
  const Wire source = std::ranges::count(shape, 0) == 0 ? x.source_if("Reshape Squeeze Unsqueeze Flatten") : Wire();
  const Wire result = node("Reshape", {source ? source : x, x.network().ints(shape)});
  if (std::ranges::all_of(shape, [](int64_t size) { return size > 0; })) result->shape = shape;
  return result;
}

Wire reshape(Wire x, Wire shape) {
  return shape->data ? reshape(x, shape->data->to_ints()) : node("Reshape", {x, shape});
}

Wire squeeze(Wire x, const Ints& axes) {
  if (axes.empty()) return x;
  const Wire known = folded(ops::squeeze2, {x}, {{attr::axes, axes}});
  return known ? known : with_list("Squeeze", x, "axes", axes, {}, 1).front();
}

Wire unsqueeze(Wire x, const Ints& axes) {
  if (axes.empty()) return x;
  const Wire known = folded(ops::unsqueeze2, {x}, {{attr::axes, axes}});
  return known ? known : with_list("Unsqueeze", x, "axes", axes, {}, 1).front();
}

Wire transpose(Wire x, const Ints& order) {
  return std::ranges::is_sorted(order) ? x : node("Transpose", {x}, {{"perm", order}});
}

Wire expand(Wire x, Wire shape) {
  const bool is_fixed = shape->data && element_count(shape->data->to_ints()) > 0;
  const Wire known = is_fixed ? folded(ops::expand_v2, {x}, {{attr::shape, shape->data->to_ints()}}) : Wire();
  return known ? known : node("Expand", {x, shape});
}

Wire slice(Wire x, int64_t axis, int64_t start, int64_t end) {
  if (start == 0 && (end == kToTheEnd || (x->shape && is_known(end) && axis >= 0 && end == (*x->shape)[axis])))
    return x;
  if (const Wire known = folded(ops::slice, {x}, {{attr::axes, axis}, {attr::starts, start}, {attr::ends, end}}))
    return known;
  Network& network = x.network();
  return node("Slice", {x, network.ints({start}), network.ints({end}), network.ints({axis})});
}

Wire gather(Wire x, int64_t axis, Wire index) {
  // Our own gather takes only a list of positions.
  const bool is_list = index->shape && rank(*index->shape) <= 1;
  const Wire known = is_list ? folded(ops::gather, {x, index}, {{attr::axis, axis}}) : Wire();
  return known ? known : node("Gather", {x, index}, {{"axis", axis}});
}

Wires top_k(Wire x, int64_t axis, Wire count, bool largest) {
  return x.network().add_node("TopK", {x, count}, {{"axis", axis}, {"largest", largest}}, {x->dtype, DType::kInt64});
}

Wire compress(Wire x, Wire mask) { return node("Compress", {x, mask}, {{"axis", 0}}); }

Wire concat(const Wires& parts, int64_t axis) {
  if (parts.size() == 1) return parts.front();
  const Wire known = folded(ops::concat, parts, {{attr::axis, axis}});
  return known ? known : node("Concat", parts, {{"axis", axis}});
}

Wires split(Wire x, int64_t axis, const Ints& sizes) {
  return with_list("Split", x, "split", sizes, {{"axis", axis}}, sizes.size());
}

Wire pad(Wire x, Wire margins, double filler) {
  return node("Pad",
              {x, margins, filler == 0 && !std::signbit(filler) ? Wire() : x.network().scalar(filler, x->dtype)});
}

}  // namespace pdopt::onnx
