// The runtime decodes one image's normalized boxes, given a variance for each prior. The rest is plain arithmetic.
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {

bool lower_box_decoding(Rewriter& rewriter, Op& op) {
  if (op.type != ops::box_coder || op.attrs[attr::code_type] != "decode_center_size") return false;
  Value* target = op.input("TargetBox");
  const int64_t count = element_count(op.input("PriorBox")->shape()) / 4;
  const bool by_column = op.attrs[attr::axis] == 0;
  const double pixel = op.attrs[attr::box_normalized] ? 0 : 1;
  if (by_column && pixel == 0 && op.input("PriorBoxVar") && element_count(target->shape()) == 4 * count) return false;

  target = view(rewriter, target, op.result()->shape());
  const auto per_prior = [&](Value* boxes) {
    return view(rewriter, boxes, by_column ? Shape{count, 4} : Shape{count, 1, 4});
  };
  const auto half = [&](Value* boxes, int64_t first) {
    return rewriter.slice(boxes, boxes->rank() - 1, first, first + 2);
  };
  if (Value* variances = op.input("PriorBoxVar")) {
    target = rewriter.product(target, per_prior(variances));
  } else if (const Floats& variance = op.attrs[attr::variance]; !variance.empty()) {
    Values four;
    for (size_t i = 0; i < 4; ++i) four.push_back(rewriter.full({1}, variance[i]));
    target = rewriter.product(target, rewriter.concat(four, 0));
  }
  Value* priors = per_prior(op.input("PriorBox"));
  Value* corner = half(priors, 0);
  Value* size = rewriter.scale(rewriter.difference(half(priors, 2), corner), 1, pixel);
  Value* centre = rewriter.sum(rewriter.product(rewriter.scale(half(target, 0), 1, 0.5), size), corner);
  Value* reach = rewriter.product(rewriter.scale(rewriter.apply(ops::exp, half(target, 2)), 0.5), size);
  const Values corners{rewriter.difference(centre, reach), rewriter.scale(rewriter.sum(centre, reach), 1, -pixel)};
  return rewriter.replace(op, rewriter.concat(corners, target->rank() - 1));
}

}  // namespace pdopt::paddlejs
