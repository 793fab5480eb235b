#include "onnx/target.h"

#include "importer/spelling.h"
#include "onnx/format/source.h"
#include "onnx/pack/pack.h"
#include "onnx/passes/passes.h"
#include "onnx/write/mappers/mappers.h"
#include "onnx/write/translate.h"
#include "onnx/write/wechat.h"

namespace pdopt::onnx {
namespace {

// It needs no lowerings, as a mapper can spell an op with any number of nodes.
class OnnxTarget final : public Target {
 public:
  explicit OnnxTarget(WriteOptions options) : options_(std::move(options)) {}

  TargetFacts facts() const override { return {.name = "onnx", .needs_weights = true}; }

  void adapt(ReadOptions& reading) const override {
    reading.keep_dynamic = true;
    reading.whole_ops = WholeOps{options_.opset, takes_one_node, options_.for_wechat ? wechat_has : nullptr};
  }

  bool has_op(OpType type) const override { return find_mapper(type) != nullptr; }
  // A mapper may still refuse a rare form of its op, which the writer then reports with these.
  std::optional<Diagnostic> why_illegal(const Op& op) const override {
    if (has_op(op.type)) return std::nullopt;
    if (options_.source && !op.def) return options_.source->kept[op.attrs[kKeptNode]].refusal;
    return error("unsupported-op", is_control_flow(op.name()) ? "control flow cannot be exported to ONNX"
                                                              : "this op cannot be exported to ONNX");
  }

  std::span<const Phase> phases() const override { return {&tuning_, 1}; }

  std::optional<Written> write(const Model& model, const Refusals& refusals, Diagnostics& diagnostics) const override {
    return write_model(model, refusals, options_, diagnostics);
  }

  Result<PackReport> pack(Written& written, const PackOptions& options, const InputFiles&,
                          Diagnostics& diagnostics) const override {
    return onnx::pack(written, options, diagnostics);
  }

 private:
  WriteOptions options_;
  Phase tuning_{.name = "tuning", .passes = kOnnxPasses, .most_sweeps = kSweepsToSettle, .simplifies_first = true};
};

}  // namespace

std::unique_ptr<Target> make_target(WriteOptions options) { return std::make_unique<OnnxTarget>(std::move(options)); }

}  // namespace pdopt::onnx
