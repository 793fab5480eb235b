// The two agree on the score threshold, the background class and the order of rows, and give no rows for no boxes.
#include "paddlejs/faults/suppression.h"

#include "ops/attribute_keys.h"

namespace pdopt::paddlejs {

const char* why_suppression_differs(const Attributes& attrs, const Shape& boxes, const Shape& scores) {
  if (rank(boxes) != 3 || rank(scores) != 3) return "the runtime needs one list of boxes for all classes";
  if (scores[0] != 1) return "the runtime looks at the first image only";
  if (!attrs.get_or(attr::normalized, true)) {
    return "with normalized=false Paddle counts each box a pixel wider and higher, and the runtime does not";
  }
  // Paddle lowers the threshold after each box that it keeps, while it is above a half, and starts anew for each class.
  if (attrs.get_or(attr::nms_eta, 1.0) < 1 && attrs.get_or(attr::nms_threshold, 0.3) > 0.5) {
    return "with nms_eta below 1 the runtime lowers its threshold a box later than Paddle, and never raises it again";
  }
  if (attrs.get_or<int64_t>(attr::nms_top_k, 0) < 0 || attrs.get_or<int64_t>(attr::keep_top_k, 0) < 0) {
    return "the runtime takes a limit of -1 for all boxes but the last";
  }
  return nullptr;
}

Attributes suppression_attributes(Attributes attrs) {
  for (const auto limit : {attr::nms_top_k, attr::keep_top_k}) {
    if (attrs[limit] < 0) attrs.set(limit, INT32_MAX);
  }
  return attrs;
}

}  // namespace pdopt::paddlejs
