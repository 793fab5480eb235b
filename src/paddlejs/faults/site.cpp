#include <algorithm>
#include <cmath>

#include "ops/geometry.h"
#include "paddlejs/faults/site.h"

namespace pdopt::paddlejs {

namespace {

// The axis of a dead op may be any number at all.
int64_t padded_axis(int64_t axis, int64_t dims) {
  return from_front(std::clamp<int64_t>(axis, INT32_MIN, INT32_MAX), dims) + 4 - dims;
}

}  // namespace

const Name* Site::tensor_in(SlotName slot) const {
  std::span<const Name> names = tensors_in(op.inputs, slot);
  if (names.empty() && slot == "X") names = tensors_in(op.inputs, "Input");
  return names.empty() ? nullptr : names.data();
}

Shape Site::recorded(SlotName slot) const {
  const Name* name = tensor_in(slot);
  if (!name) return {};
  const Var* var = document.find_var(*name);
  return var ? var->shape : with_leading_ones(meant(slot), 4);
}

Shape Site::meant(SlotName slot) const {
  const Name* name = tensor_in(slot);
  if (!name) return {};
  if (const std::optional<Shape>& shape = meant_.get(*name)) return *shape;
  const Var* var = document.find_var(*name);
  return var ? var->shape : document.feed_shape.value_or(Shape{});
}

Shape Site::result(size_t index) const {
  return with_leading_ones(document.find_var(rendered_results(op)[index])->shape, 4);
}

int64_t Site::meant_axis(int64_t axis) const { return padded_axis(axis, rank(meant())); }
int64_t Site::runtime_axis(int64_t axis) const { return padded_axis(axis, rank(recorded())); }

Diagnostic refused(std::string_view why) { return error("runtime-refuses", why); }
Diagnostic wrong(std::string_view why) { return error("runtime-wrong", why); }

bool holds_everywhere(const Shape& shape, const std::function<bool(const Position&)>& reads_right) {
  constexpr uint32_t kCorners = 16;
  constexpr uint32_t kProbes = 64;
  uint32_t state = 1;
  for (uint32_t probe = 0; probe < kProbes; ++probe) {
    Position position{};
    for (size_t axis = 0; axis < 4; ++axis) {
      state = state * 1664525 + 1013904223;
      position[axis] = probe < kCorners ? (probe >> axis & 1) * (shape[axis] - 1) : (state >> 8) % shape[axis];
    }
    if (!reads_right(position)) return false;
  }
  return true;
}

bool lacks_decimal_point(const Attribute* number) {
  const std::optional<Attribute> real = number ? number->converted_like(0.0) : std::nullopt;
  if (!real) return false;
  const double value = *real->get_if<double>();
  return value == std::trunc(value) && std::abs(value) < 1e21;
}

}  // namespace pdopt::paddlejs
