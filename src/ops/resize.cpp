// Resizing NCHW tensors, to `size` ([height, width]) or, if that is empty, by `scale`.
#include <cmath>

#include "ops/family.h"
#include "ops/geometry.h"

namespace pdopt {
namespace {

Result<Types> resize_rule(const Call& call) {
  TRY(require_rank(call, "X", 4));
  const Ints& size = call.attrs[attr::size];
  const Floats& scale = call.attrs[attr::scales];
  if (size.empty() ? scale.empty() || scale.size() > 2 : size.size() != 2)
    return invalid("it has no size and no scale");
  Shape shape = call.shape();
  for (const size_t side : {0, 1}) {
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

float blend(float low, float high, float weight) { return weight == 0 ? low : low * (1 - weight) + high * weight; }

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
        *out++ = blend(blend(upper[left], upper[right], weight), blend(lower[left], lower[right], weight), row.weight);
      }
    }
  }
  return kOk;
}

}  // namespace

void add_resize_ops(OpTable& table) {
  constexpr Trait kTraits =
      Trait::kInFloat32 | Trait::kResizes | Trait::kHasChannels | Trait::kFreeOfSizes | Trait::kIdleIfSameType;
  // With ratio_from_size, as in the ops without "_v2", `scale` decides the size and nothing else.
  const Attributes attrs{{attr::size, Ints{}},
                         {attr::scales, Floats{}},
                         {attr::ratio_from_size, false},
                         {attr::align_corners, true},
                         {attr::align_mode, 1}};
  for (const OpType type : {ops::nearest_interp_v2, ops::bilinear_interp_v2}) {
    table.define(type, kTraits, "X", attrs, resize_rule, resize)
        .with_operands({{"Scale", attr::scales}, {"OutSize", attr::size}, {"SizeTensor", attr::size}})
        .ignoring("interp_method out_d");
  }
}

}  // namespace pdopt
