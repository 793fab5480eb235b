#include "paddlejs/runtime_file.h"

#include "paddlejs/faults/value_faults.h"

namespace pdopt::paddlejs {
namespace {

class WebGlFile final : public RuntimeFile {
 public:
  WebGlFile(std::shared_ptr<const Source> source, AllowedOps allowed_ops, Runtime runtime)
      : source_(std::move(source)), allowed_ops_(std::move(allowed_ops)), runtime_(runtime) {}

  Diagnostics faults() const override {
    return find_faults(source_->document, source_->meant_shapes, allowed_ops_, runtime_);
  }
  Diagnostics faults_on_integers(const Graph& graph) const override { return find_integer_faults(graph); }
  Diagnostics faults_on_values(const Graph& graph, const std::vector<Tensor>* inputs) const override {
    return find_value_faults(graph, inputs);
  }

  bool has_texture(Name result) const override { return source_->document.find_var(result) != nullptr; }
  std::optional<Name> only_answer() const override {
    const std::vector<PostOp>& post_ops = source_->document.post_ops;
    return post_ops.empty() ? std::nullopt : std::optional(post_ops.back().result);
  }

 private:
  std::shared_ptr<const Source> source_;
  AllowedOps allowed_ops_;
  Runtime runtime_;
};

}  // namespace

std::unique_ptr<RuntimeFile> as_runtime_file(std::shared_ptr<const Source> source, AllowedOps allowed_ops,
                                             Runtime runtime) {
  return std::make_unique<WebGlFile>(std::move(source), std::move(allowed_ops), runtime);
}

}  // namespace pdopt::paddlejs
