// squeeze(reshape(flatten(x)))  ->  reshape(x), or x if the shape comes back to where it was
//
// With unknown sizes this needs a `shape` attribute that is right for all of them. A reshaped weight becomes a view.
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

bool simplify_reshapes(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kReshapes) || op.type == ops::assign) return false;
  const Shape& shape = op.result()->shape();
  Value* source = op.input();
  if (source->shape() == shape || (source->is_weight() && is_static(shape))) {
    return rewriter.replace(op, rewriter.reshape(source, shape));
  }
  const Op* before = source->producer;
  if (has_trait(before, Trait::kReshapes) && before->unknown_attrs.empty() &&
      reshape_attribute(before->input()->shape(), shape)) {
    if (op.result()->name.empty()) op.result()->name = source->name;
    return rewriter.replace(op, rewriter.reshape(before->input(), shape));
  }
  return false;
}

}  // namespace pdopt
