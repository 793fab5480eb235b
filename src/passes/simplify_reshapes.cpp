// squeeze(reshape(flatten(x)))  ->  reshape(x), or x if the shape comes back to where it was
//
// With unknown sizes this needs a `shape` attribute that is right for all of them. A reshaped weight becomes a view.
#include <algorithm>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

namespace {

// The graph takes an open axis that is squeezed to be 1, where Paddle would keep a longer one. The squeeze has to stay,
// so that such a size is an error rather than another answer.
bool rests_on_guess(const Op& op) {
  const auto open_sizes = [](const Value* value) { return std::ranges::count_if(value->shape(), is_symbol); };
  return op.type == ops::squeeze2 && open_sizes(op.input()) > open_sizes(op.result());
}

}  // namespace

bool simplify_reshapes(Rewriter& rewriter, Op& op) {
  if (!has_trait(&op, Trait::kReshapes) || rests_on_guess(op) || op.type == ops::assign) return false;
  const Shape& shape = op.result()->shape();
  Value* source = op.input();
  if (source->shape() == shape || (source->is_weight() && is_static(shape))) {
    return rewriter.replace(op, rewriter.reshape(source, shape));
  }
  const Op* before = source->producer;
  if (has_trait(before, Trait::kReshapes) && before->unknown_attrs.empty() && !rests_on_guess(*before) &&
      reshape_attribute(before->input()->shape(), shape)) {
    if (op.result()->name.empty()) op.result()->name = source->name;
    return rewriter.replace(op, rewriter.reshape(before->input(), shape));
  }
  return false;
}

}  // namespace pdopt
