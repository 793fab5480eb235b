// reshape(transpose(reshape(x, [n, g, c/g, h, w]), 0 2 1 3 4), [n, c, h, w])  ->  shuffle_channel(x, g)
//
// The middle shape may be spelled in any way that swaps the same two blocks: without the batch, or with h and w merged.
#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {

bool recognize_channel_shuffle(Rewriter& rewriter, Op& op) {
  if (op.type != ops::reshape2 || op.result()->rank() != 4) return false;
  const Op* transpose = sole_producer_of(op.input(), ops::transpose2);
  const Op* split = transpose ? sole_producer_of(transpose->input(), ops::reshape2) : nullptr;
  if (!split || split->input()->shape() != op.result()->shape()) return false;

  const Shape& image = split->input()->shape();
  if (image[0] > 1) return false;  // No target has a shuffle for a batch.
  const Shape& middle = split->result()->shape();
  for (int64_t axis = 0; axis + 1 < rank(middle); ++axis) {
    Ints swapped = iota(rank(middle));
    std::swap(swapped[axis], swapped[axis + 1]);
    const bool batch_alone =
        axis == 1 ? middle[0] == image[0] : is_known(image[0]) && element_count(middle, 0, axis) == image[0];
    if (transpose->attrs[attr::order] == swapped && batch_alone && image[1] > 0 &&
        element_count(middle, axis, axis + 2) == image[1]) {
      return rewriter.replace(op, rewriter.apply(ops::shuffle_channel, split->input(), {{attr::group, middle[axis]}}));
    }
  }
  return false;
}

}  // namespace pdopt
