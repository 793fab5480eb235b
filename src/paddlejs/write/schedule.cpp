#include "paddlejs/write/schedule.h"

#include <algorithm>
#include <utility>

#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {
namespace {

// How many of the op's inputs are computed, and how many of those are the image.
struct Reads {
  size_t computed = 0;
  size_t image = 0;
};

Reads reads_of(const Document& document, const RuntimeOp& op) {
  Reads reads;
  for (const Slot& slot : op.inputs) {
    for (const Name name : slot.tensors) {
      reads.computed += document.find_var(name)->persistable ? 0 : 1;
      reads.image += name == kInputName ? 1 : 0;
    }
  }
  return reads;
}

void read_copy_of_image(Document& document, TensorTable& tensors) {
  const Name image(kInputName);
  const Name copy = tensors.copy_of_input();
  for (RuntimeOp& op : document.ops) {
    for (Slot& slot : op.inputs) std::ranges::replace(slot.tensors, image, copy);
  }
  document.ops.insert(document.ops.begin(), copying_op(image, copy));
}

}  // namespace

RuntimeOp copying_op(Name from, Name to) {
  return {{"scale", {{"X", {from}}}, {{"Out", {to}}}, {{"scale", 1.0}, {"bias", 0.0}, {"bias_after_scale", true}}}};
}

void meet_scheduling_rules(Document& document, TensorTable& tensors) {
  std::vector<RuntimeOp>& ops = document.ops;
  const auto reads_image = [&](const RuntimeOp& op) { return reads_of(document, op).image > 0; };
  const auto reader = std::ranges::find_if(ops, reads_image);
  // webglFeedProcess rewires only the first tensor of a slot.
  const auto reads_list = [](const RuntimeOp& op) {
    return std::ranges::any_of(op.inputs, [](const Slot& slot) { return slot.tensors.size() > 1; });
  };
  if (std::ranges::count_if(ops, reads_image) == 1 && reads_of(document, *reader).computed == 1 &&
      !reads_list(*reader)) {
    std::rotate(ops.begin(), reader, reader + 1);
  } else {
    read_copy_of_image(document, tensors);
  }
  const Name anchor(rendered_results(ops.front()).back());
  std::vector<RuntimeOp> unanchored = std::exchange(ops, {});
  ops.reserve(unanchored.size() + 2);  // With room for the feed and the fetch.
  for (RuntimeOp& op : unanchored) {
    const bool waits_for_nothing = reads_of(document, op).computed == 0;
    if (waits_for_nothing && has_quirk(op, Quirk::kJoinsEveryInput)) {
      // These shaders join every input that they have, so a copy of the first does the waiting.
      Name& first = op.inputs.front().tensors.front();
      const Name weight = first;
      first = tensors.named(cat(rendered_results(op).front(), ".first"), Shape(document.find_var(weight)->shape));
      ops.emplace_back(copying_op(weight, first)).inputs.push_back({kAnchorSlot, {anchor}});
    } else if (waits_for_nothing) {
      op.inputs.push_back({kAnchorSlot, {anchor}});
    }
    ops.push_back(std::move(op));
  }
}

}  // namespace pdopt::paddlejs
