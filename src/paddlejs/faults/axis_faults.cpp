// Ops that work along axes. The runtime counts an axis in the recorded shape, or in that shape padded to four
// dimensions, where Paddle counts it in the true one.
#include <algorithm>

#include "ops/geometry.h"
#include "paddlejs/faults/site.h"

namespace pdopt::paddlejs {
namespace {

bool is_axis(int64_t axis) { return axis >= 0 && axis < 4; }

// Two axes of size 1 are as good as each other.
Fault other_axis_fault(const Site& site, int64_t used, int64_t meant) {
  const auto size_of = [&](int64_t axis) { return is_axis(axis) ? site.padded()[axis] : 1; };
  if (used == meant || (is_axis(used) && size_of(used) == 1 && size_of(meant) == 1)) return std::nullopt;
  return wrong("the runtime works along another axis than Paddle does");
}

Fault exact_axis_fault(const Site& site, int64_t axis) {
  if (is_axis(site.runtime_axis(axis)) && site.runtime_axis(axis) == site.meant_axis(axis)) return std::nullopt;
  return wrong("the runtime works along another axis than Paddle does");
}

}  // namespace

Fault softmax_fault(const Site& site) {
  const auto axis = site.op.attrs.get_or<int64_t>("axis", -1);
  return other_axis_fault(site, axis == 1 || axis == -3 ? 1 : axis == -4 ? 0 : 3, site.meant_axis(axis));
}

Fault reduction_fault(const Site& site) {
  const Attribute* axis = site.op.attrs.find("axis");
  const std::optional<Attributes>& attrs = site.canonical_attrs();
  const int64_t used = axis && axis->get_if<int64_t>() ? site.runtime_axis(*axis->get_if<int64_t>()) : -1;
  if (!attrs || !is_axis(used))
    return refused("its shader does not compile without one `axis`; the runtime does not read `dim`");
  Shape meant = site.meant();
  for (const int64_t reduced : reduced_axes(*attrs, rank(meant))) meant[reduced] = 1;
  const Shape kept = with_dim(site.padded(), used, 1);
  if (without_leading_ones(meant) == without_leading_ones(kept) && site.result() == kept) return std::nullopt;
  return wrong("the runtime reduces one axis, and keeps it");
}

Fault arg_fault(const Site& site) {
  if (site.op.attrs.get_or("flatten", false)) return std::nullopt;
  const auto axis = site.op.attrs.get_or<int64_t>("axis", -1);
  int64_t used = axis < 0 ? 3 : site.runtime_axis(axis);
  // This shader counts from the first axis that is not 1.
  if (has_quirk(site.op, Quirk::kSkipsLeadingOnes))
    used = axis < 0 ? 4 + axis : 4 - rank(without_leading_ones(site.padded())) + std::min<int64_t>(axis, 4);
  if (!is_axis(used)) return refused("its shader does not compile for this axis");
  if (Fault fault = other_axis_fault(site, used, site.meant_axis(axis))) return fault;
  Shape rest = site.padded();
  rest.erase(rest.begin() + used);
  return site.result() == with_leading_ones(rest, 4) ? std::nullopt : Fault(wrong("the runtime cannot keep the axis"));
}

Fault concat_fault(const Site& site) {
  if (!site.recorded("Y").empty()) return refused("its shader does not compile with inputs in the slots X and Y");
  if (!site.op.attrs.find("axis")) return refused("its shader does not compile without an axis");
  const std::span<const Name> parts = tensors_in(site.op.inputs, "X");
  if (parts.size() > 4) {
    // The runtime joins them in steps, naming each step after its last input.
    std::set<uint32_t> steps{parts.back().id()};
    for (size_t last = 3; last + 1 < parts.size(); last += 3) {
      if (!steps.insert(parts[last].id()).second)
        return wrong("the runtime joins more than four inputs in steps, whose names collide here");
    }
    if (std::ranges::any_of(site.op.fused, [](const FusedActivation& each) { return !is_idempotent(each); })) {
      return wrong("the runtime joins more than four inputs in steps, and applies fuse_opt at each");
    }
  }
  return exact_axis_fault(site, site.op.attrs.get_or<int64_t>("axis", 0));
}

Fault split_fault(const Site& site) {
  const auto axis = site.op.attrs.get_or<int64_t>("axis", 0);
  if (!site.op.attrs.find("axis")) return refused("its shader does not compile without an axis");
  if (Fault fault = exact_axis_fault(site, axis)) return fault;
  const Ints sections = site.op.attrs.get_or("sections", Ints{});
  if (sections.size() < 2)
    return site.op.attrs.find("num") ? std::nullopt : Fault(refused("it has neither num nor sections"));
  if (sections[0] >= 0 && std::count(sections.begin(), sections.end() - 1, sections[0]) + 1 == std::ssize(sections))
    return std::nullopt;
  return wrong("the runtime takes every part to be as long as the first");
}

Fault stack_fault(const Site& site) {
  const auto axis = site.op.attrs.get_or<int64_t>("axis", 0);
  const auto blocks = [&](const Shape& shape) {
    return element_count(shape, 0, std::clamp<int64_t>(from_front(axis, rank(shape) + 1), 0, rank(shape)));
  };
  return blocks(site.recorded()) == blocks(site.meant())
             ? std::nullopt
             : Fault(wrong("the runtime stacks along another axis than Paddle does"));
}

Fault slice_fault(const Site& site) {
  const Attributes& attrs = site.op.attrs;
  const Ints starts = attrs.get_or("starts", Ints{});
  const Ints ends = attrs.get_or("ends", Ints{});
  if (attrs.get_or("axes", Ints{}) != Ints{-1} || starts.size() != 1 || ends.size() != 1 ||
      attrs.get_or("decrease_axis", Ints{0}).empty()) {
    return refused("the runtime slices only axis -1, and only with decrease_axis");
  }
  const bool in_order =
      element_count(site.result()) == element_count(site.padded(), 0, 3) || element_count(site.padded(), 0, 3) == 1;
  return starts[0] >= 0 && ends[0] > starts[0] && ends[0] <= site.padded()[3] && in_order
             ? std::nullopt
             : Fault(wrong("the runtime takes other values than Paddle does"));
}

Fault transpose_fault(const Site& site) {
  const Ints order = site.op.attrs.get_or("axis", Ints{});
  const int64_t lost = std::ssize(order) - rank(site.recorded());
  const bool from_front_only = !order.empty() && std::ranges::min(order) >= 0;
  if (from_front_only && (lost == 0 || (lost == 1 && order[0] == 0))) return std::nullopt;
  return wrong("the runtime cannot follow this order of axes in the recorded shape");
}

Fault squeeze_fault(const Site& site) {
  Ints axes = site.op.attrs.get_or("axes", Ints{});
  const bool squeezes = has_quirk(site.op, Quirk::kDropsAxes);
  const int64_t count = std::ssize(axes);
  const auto is_modest = [](int64_t axis) { return axis > -8 && axis < 8; };
  if (count > 4 || !std::ranges::all_of(axes, is_modest)) return refused("its shader does not compile for these axes");
  for (int64_t& axis : axes) axis += squeezes ? 0 : 4 - rank(site.recorded()) - count;
  Ints others = iota(4);
  std::erase_if(others, [&](int64_t axis) { return std::ranges::count(axes, axis) > 0; });
  if (std::ssize(others) + count != 4) return refused("its shader does not compile for these axes");

  const std::optional<Texture> input = Texture::of(site.recorded());
  const std::optional<Texture> output = Texture::of(site.result());
  const auto reads_right = [&](const Position& position) {
    Position source{};
    for (int64_t i = 0; i < std::ssize(others); ++i)
      source[squeezes ? others[i] : count + i] = position[squeezes ? count + i : others[i]];
    return input->read(source) == output->read(position);
  };
  const bool right = input && output && holds_everywhere(site.result(), reads_right);
  return right ? std::nullopt : Fault(wrong("the runtime counts its axes in the shape padded to four dimensions"));
}

}  // namespace pdopt::paddlejs
