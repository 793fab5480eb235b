// Where both graphs jump on the same tensor, the original is given the rewritten graph's copy of it, and must then make
// exactly the same choice. Where a rewrite has folded that tensor away, the original is run with it nudged each way,
// and any value between those answers is right.
#include "verify/near_ties.h"

#include <algorithm>
#include <cmath>

#include "base/hash_tables.h"
#include "ops/difference.h"
#include "ops/op_def.h"
#include "ops/seeded_input.h"

namespace pdopt {
namespace {

bool jumps(const Op* op) {
  const bool truncates = op->is(ops::cast) && is_float(op->input()->dtype()) && !is_float(op->result()->dtype());
  return truncates || has_trait(op, Trait::kJumps);
}

bool feeds_jump(const Value& value) {
  return is_float(value.dtype()) && std::ranges::any_of(value.uses, jumps, &Use::op);
}

struct NamedTensor {
  Name name;
  Tensor tensor;
};

// Of the candidates that agree with the tensor, its namesake or else the nearest. Null if none agrees.
const Tensor* copy_among(const std::vector<NamedTensor>& candidates, Name name, const Tensor& tensor) {
  const Tensor* nearest = nullptr;
  double least = kTolerance;
  for (const NamedTensor& candidate : candidates) {
    const double difference = relative_difference(tensor, candidate.tensor);
    if (difference <= kTolerance && !name.empty() && candidate.name == name) return &candidate.tensor;
    if (difference > least) continue;
    least = difference;
    nearest = &candidate.tensor;
  }
  return nearest;
}

// Each value moves by its own amount, so that of two neighbours each comes out ahead in one of the two directions.
// Whole numbers are exact and stay: a zero that is taken for positive is a fault, and no tie.
Tensor nudged(const Tensor& tensor, double direction, uint32_t seed) {
  constexpr double kRounding = 1e-4;
  double typical = 0;
  for (int64_t i = 0; i < tensor.size(); ++i) typical = std::min(std::max(typical, std::abs(tensor.at(i))), 1.0);
  Tensor moved = seeded_input(tensor.type(), seed);
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const double value = tensor.at(i);
    const double share = direction * (moved.at(i) + std::copysign(1.0, moved.at(i))) / 2;
    moved.set(i, value == std::trunc(value) ? value : value + share * kRounding * std::max(std::abs(value), typical));
  }
  return moved;
}

Tensor negated(const Tensor& tensor) {
  Tensor result(tensor.type());
  for (int64_t i = 0; i < tensor.size(); ++i) result.set(i, -tensor.at(i));
  return result;
}

// The tensors of `rewritten` that may be its copies of those that `original` jumps on.
Result<std::vector<NamedTensor>> tensors_jumped_on(const Graph& rewritten, const Graph& original,
                                                   const std::vector<Tensor>& inputs) {
  // A target may spell a jump with ops that have none, and then only the name tells.
  NameSet names;
  for (const Op* op : original.sorted_ops()) {
    for (const Value* result : op->results) {
      if (feeds_jump(*result) && !result->name.empty()) names.insert(result->name);
    }
  }
  std::vector<NamedTensor> tensors;
  TRY(trace(rewritten, inputs, [&](const Value& value, const Tensor& tensor) {
    if (feeds_jump(value) || names.contains(value.name)) tensors.push_back({value.name, tensor});
    // It may also find the smallest value as the largest of the negatives.
    const auto finds_position = [](const Use& use) { return has_trait(use.op, Trait::kFindsPosition); };
    if (std::ranges::any_of(value.uses, finds_position)) tensors.push_back({Name(), negated(tensor)});
  }));
  return tensors;
}

}  // namespace

bool has_jumps(const Graph& graph) { return std::ranges::any_of(graph.sorted_ops(), jumps); }

Result<Trace> trace_with_ties_of(const Graph& rewritten, const Graph& original, const std::vector<Tensor>& inputs) {
  const std::vector<NamedTensor> jumped_on = TRY(tensors_jumped_on(rewritten, original, inputs));
  bool needs_nudging = false;
  const auto trace_original = [&](double direction) {
    return trace(original, inputs, [&](const Value& value, Tensor& tensor) {
      if (!feeds_jump(value)) return;
      if (const Tensor* copy = copy_among(jumped_on, value.name, tensor)) {
        tensor = copy->reshaped(tensor.shape()).cast(tensor.dtype());
      } else {
        tensor = nudged(tensor, direction, value.id);
        needs_nudging = true;
      }
    });
  };
  Trace expected = TRY(trace_original(0));
  for (const double direction : {-1, 1}) {
    if (needs_nudging) expected.accept_also(TRY(trace_original(direction)));
  }
  return expected;
}

bool may_come_from_quantizer(const Graph& original, const Comparison& comparison) {
  constexpr double kLargestStep = 0.1;  // One of 127, in a tensor that uses a tenth of its range.
  if (comparison.difference > kLargestStep) return false;
  std::vector<bool> is_rounded(original.value_id_limit());
  for (const Op* op : original.sorted_ops()) {
    const auto reads_rounded = [&](const Operand& operand) { return is_rounded[operand.value->id]; };
    const bool rounds = op->is(ops::to_int8) && !op->input()->is_weight();
    if (!rounds && std::ranges::none_of(op->inputs, reads_rounded)) continue;
    for (const Value* result : op->results) {
      if (result->name == comparison.first_mismatch) return true;
      is_rounded[result->id] = true;
    }
  }
  // An output may have another name than the tensor that it gives.
  return comparison.is_in_output && std::ranges::any_of(original.outputs(), [&](const Op* fetch) {
           return output_name(fetch) == comparison.first_mismatch && is_rounded[fetch->input()->id];
         });
}

}  // namespace pdopt
