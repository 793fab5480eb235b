#include "paddlejs/runtime/canonical_attributes.h"

#include "importer/spelling.h"
#include "ops/op_def.h"
#include "paddlejs/format/unfuse.h"

namespace pdopt::paddlejs {
namespace {

std::optional<Attributes> respelled_attributes(const RuntimeOp& op) {
  Result<UnfusedOp> unfused = unfuse({{op.type, {}, {}, op.attrs}, {}, op.sub_attrs});
  if (!unfused) return std::nullopt;
  OpSpec spec{.attrs = std::move(unfused->op.attrs), .spelling = unfused->op.type};
  if (!respell(spec) || !spec.attrs.conform_to(find_op(spec.type)->attrs)) return std::nullopt;
  return std::move(spec.attrs);
}

}  // namespace

const std::optional<Attributes>& CanonicalAttributes::of(const RuntimeOp& op) {
  constexpr size_t kMostAnswers = 32;
  for (const auto& [asked, attrs] : answers_) {
    if (asked->type == op.type && asked->attrs == op.attrs && asked->sub_attrs == op.sub_attrs) return attrs;
  }
  if (answers_.size() == kMostAnswers) answers_.pop_back();
  return answers_.emplace_back(Answer{&op, respelled_attributes(op)}).attrs;
}

}  // namespace pdopt::paddlejs
