// Resizing the sides after the channels, to `size` or, if that is empty, by `scale`.
#include <cmath>

#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Result<Types> resize_rule(const Call& call) {
  if (call.op_type != ops::resample) TRY(require_rank(call, "X", 4));
  if (rank(call.shape()) < 3) return invalid("it has no side to resize");
  const size_t sides = call.shape().size() - 2;
  const Ints& size = call.attrs[attr::size];
  const Floats& scale = call.attrs[attr::scales];
  if (size.empty() ? scale.empty() || (scale.size() > 1 && scale.size() != sides) : size.size() != sides)
    return invalid("it has no size and no scale");
  Shape shape = call.shape();
  for (size_t side = 0; side < sides; ++side) {
    int64_t& dim = shape[2 + side];
    if (dim == 0) return invalid("its input is empty");
    if (!size.empty()) {
      dim = size[side];
    } else if (const auto factor = static_cast<float>(scale[side % scale.size()]);
               is_known(dim) && !std::isnan(factor)) {
      dim = to_int(static_cast<float>(dim) * factor);
    } else {
      dim = kUnknown;
      continue;
    }
    if (dim < 1 && !is_symbol(dim)) return invalid(cat("it cannot resize to ", dim));
  }
  return Types{{call.type().dtype, shape}};
}

[[gnu::always_inline]] inline float blend(float low, float high, float weight) {
  return weight == 0 ? low : low * (1 - weight) + high * weight;
}

Status resize(const Call& call, std::span<Tensor> results) {
  const Shape& x = call.shape();
  if (x == results[0].shape()) {  // Paddle copies then, whatever the scale.
    results[0] = call.tensor();
    return kOk;
  }
  const std::vector<ResizeTap> rows = resize_taps(call.op_type, call.attrs, 0, x[2], results[0].shape()[2]);
  const std::vector<ResizeTap> columns = resize_taps(call.op_type, call.attrs, 1, x[3], results[0].shape()[3]);
  float* out = results[0].mutable_floats().data();
  for (int64_t plane = 0; plane < x[0] * x[1]; ++plane) {
    for (const ResizeTap& row : rows) {
      const float* upper = call.tensor().floats().data() + (plane * x[2] + row.low) * x[3];
      const float* lower = upper + (row.high - row.low) * x[3];
      for (const auto& [left, right, weight] : columns) {
        const float above = blend(upper[left], upper[right], weight);
        *out++ = row.weight == 0 ? above : blend(above, blend(lower[left], lower[right], weight), row.weight);
      }
    }
  }
  return kOk;
}

Tensor resampled_along(const Call& call, const Tensor& x, int64_t axis, int64_t size) {
  const AroundAxis around(x.shape(), axis);
  const std::vector<ResizeTap> taps = resize_taps(call.op_type, call.attrs, axis - 2, around.size, size);
  Tensor out({DType::kFloat32, with_dim(x.shape(), axis, size)});
  for (int64_t at = 0; at < size; ++at) {
    for (const auto& [source, share] : blend_of(resizing_of(call.op_type, call.attrs), taps[at], around.size)) {
      for (int64_t outer = 0; outer < around.outer; ++outer) {
        const float* from = x.floats().data() + (outer * around.size + source) * around.inner;
        float* to = out.mutable_floats().data() + (outer * size + at) * around.inner;
        for (int64_t i = 0; i < around.inner; ++i) to[i] += share * from[i];
      }
    }
  }
  return out;
}

Status resample(const Call& call, std::span<Tensor> results) {
  const Shape shape = results[0].shape();
  results[0] = call.tensor();
  if (shape == call.shape()) return kOk;
  // Sides that shrink go first, so that no step is larger than both the input and the result.
  for (const bool shrinks : {true, false}) {
    for (int64_t axis = 2; axis < rank(shape); ++axis) {
      if ((shape[axis] < call.shape()[axis]) == shrinks)
        results[0] = resampled_along(call, results[0], axis, shape[axis]);
    }
  }
  return kOk;
}

}  // namespace

void add_resize_ops(OpTable& table) {
  constexpr Trait kTraits = Trait::kInFloat32 | Trait::kHasChannels | Trait::kIdleIfSameType;
  // With ratio_from_size, as in the ops without "_v2", `scale` decides the size and nothing else.
  Attributes attrs{{attr::size, Ints{}},
                   {attr::scales, Floats{}},
                   {attr::ratio_from_size, false},
                   {attr::align_corners, true},
                   {attr::align_mode, 1}};
  const auto add = [&](OpType type, Trait more, Kernel kernel) {
    table.define(type, kTraits | more, "X", attrs, resize_rule, kernel)
        .with_operands({{"Scale", attr::scales}, {"OutSize", attr::size}, {"SizeTensor", attr::size}})
        .ignoring("interp_method");
  };
  for (const OpType type : {ops::nearest_interp_v2, ops::bilinear_interp_v2})
    add(type, Trait::kResizes | Trait::kFreeOfSizes, resize);
  // The rarer ones: "cubic", and "linear" or "nearest" along one or three sides.
  attrs.add(attr::mode, "linear");
  attrs.add(attr::centres_one, false);  // A side of one pixel samples as any other, and not at the first.
  add(ops::resample, Trait::kNone, resample);
}

}  // namespace pdopt
