// The ids of the core's diagnostics. They are stable, and docs/diagnostics.md explains each.
#pragma once

#include <array>

#include "base/listed_name.h"

namespace pdopt {

inline constexpr auto kDiagnosticIds = std::to_array<std::string_view>({
    "already-in-parts",
    "answer-changes",
    "answer-may-change",
    "archive",
    "broken-weights",
    "cannot-change-input-shape",
    "cannot-evaluate",
    "chunk-names",
    "control-flow",
    "cpu-fallback",
    "cycle",
    "default-input-fixed",
    "endless-loop",
    "error-unmeasured",
    "fallback-version",
    "graph-only",
    "half-float-error",
    "half-float-overflow",
    "halves-widened",
    "html-page",
    "input-in-parts",
    "input-shape-guessed",
    "input-shape-needed",
    "internal-error",
    "invalid-attribute",
    "invalid-json",
    "invalid-model",
    "invalid-op",
    "invalid-params",
    "invalid-shape",
    "large-error",
    "lfs-pointer",
    "limit-exceeded",
    "miniprogram-too-large",
    "missing-file",
    "needs-conversion",
    "needs-full-core",
    "needs-loader",
    "no-model",
    "not-settled",
    "onnx-differs",
    "output-dropped",
    "output-renamed",
    "packed-input",
    "packing-version",
    "paddle-lite",
    "params-mismatch",
    "params-truncated",
    "quantized-model",
    "repaired",
    "runtime-fragile",
    "runtime-refuses",
    "runtime-wrong",
    "safetensors",
    "several-inputs",
    "several-models",
    "several-params",
    "shape-mismatch",
    "too-many-ops",
    "training-checkpoint",
    "undefined-tensor",
    "unknown-attribute",
    "unreadable-file",
    "unsupported-op",
    "unsupported-opset",
    "unsupported-type",
    "unused-file",
    "verify-incomplete",
    "verify-inconclusive",
    "verify-mismatch",
    "verify-near-ties",
    "verify-quantized",
    "webgpu-fallback",
    "wechat-unconfirmed",
    "weights-mismatch",
    "weights-needed",
    "wrong-format",
    "wrong-input-shape",
    "wrong-input-value",
    "wrong-option",
    "wrong-sample",
});

// Written as a string literal, which has to be in the list above.
class DiagnosticId {
 public:
  consteval DiagnosticId(const char* literal) : text_(listed_name(literal, kDiagnosticIds)) {}

  std::string_view text() const { return text_; }
  bool operator==(DiagnosticId other) const { return text() == other.text(); }

 private:
  const char* text_;
};

}  // namespace pdopt
