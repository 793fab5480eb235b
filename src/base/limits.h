// Bounds well above any real model, past which input is refused before it can exhaust time or memory.
// docs/limits.md states them for users.
#pragma once

#include <cstdint>

namespace pdopt::limits {

inline constexpr int64_t kModelFileBytes = int64_t{256} << 20;
inline constexpr int64_t kWeightBytes = int64_t{1} << 30;
inline constexpr int64_t kJsonDepth = 64;
inline constexpr int64_t kOps = 1'000'000;
inline constexpr int64_t kAttributes = 1000;
inline constexpr int64_t kRank = 9;
inline constexpr int64_t kTensorElements = (int64_t{1} << 31) - 1;
inline constexpr int64_t kFoldedConstantBytes = int64_t{64} << 20;
inline constexpr int64_t kEvaluationBytes = int64_t{1} << 30;
// As evaluation_steps() counts them. The second is for evaluation that the user did not ask for: folding, and `check`.
inline constexpr double kEvaluationSteps = 1e12;
inline constexpr double kUnaskedSteps = 1e10;
// How deep loops and branches may be nested, and how many ops one evaluation may run inside its loops.
inline constexpr int64_t kBlockDepth = 8;
inline constexpr int64_t kLoopSteps = 1'000'000;
// How many turns of a loop are written out for a runtime that has no loops.
inline constexpr int64_t kUnrolledTurns = 64;
// What rewrites may add to a graph, beyond a few ops for each of its own.
inline constexpr int64_t kAddedOps = 500'000;

}  // namespace pdopt::limits
