// multiclass_nms around NonMaxSuppression, which lists [image, class, box] by image, class and falling score: the order
// of Paddle's rows. The background, nms_top_k and keep_top_k are ours to add.
#include <algorithm>
#include <cmath>

#include "onnx/mappers/family.h"

namespace pdopt::onnx {
namespace {

constexpr double kNoScore = -INFINITY;

// Keeps the `count` best scores along the last axis. Of equal ones the first wins, as in Paddle.
Wire best_scores(Wire scores, int64_t axis, int64_t count) {
  Network& network = scores.network();
  const Wires best = network.add_node("TopK", {scores, minimum(size_of(scores, axis), count)}, {{"axis", axis}},
                                      {DType::kFloat32, DType::kInt64});
  const Wire none = expand(network.scalar(kNoScore, DType::kFloat32), shape_of(scores));
  return node("ScatterElements", {none, best[1], best[0]}, {{"axis", axis}});
}

Wire candidate_scores(const Mapping& m) {
  Wire scores = m.in("Scores", DType::kFloat32);
  const Shape& shape = m.shape("Scores");
  const Wire labels = unsqueeze(positions(size_of(scores, 1)), {1});
  if (const int64_t count = m.attrs[attr::nms_top_k]; count >= 0 && (!is_known(shape[2]) || count < shape[2])) {
    scores = best_scores(scores, 2, count);
  }
  const int64_t background = m.attrs[attr::background_label];
  return background < 0 ? scores : where(equal(labels, background), kNoScore, scores);
}

// To Paddle a box that is inside out overlaps nothing, where ONNX would turn it round. An empty one stands in for it.
Wire comparable_boxes(const Mapping& m, Wire boxes) {
  const auto side = [&](int64_t which) { return slice(boxes, 2, which, which + 1); };
  const Wire inside_out = either(less(side(2), side(0)), less(side(3), side(1)));
  return where(inside_out, 0, m.attrs[attr::normalized] ? boxes : boxes + m.network.floats({0, 0, 1, 1}));
}

// For each row, whether it is among the best of its image.
Wire is_kept(const Mapping& m, Wire images, Wire scores) {
  const Wire each_image = unsqueeze(positions(size_of(m.in("Scores"), 0)), {1});
  const Wire by_image = where(equal(each_image, images), scores, kNoScore);
  return less(kNoScore, reduce("ReduceMax", best_scores(by_image, 1, m.attrs[attr::keep_top_k]), {0}, false));
}

Wire map_nms(Mapping& m) {
  const double threshold = m.attrs[attr::nms_threshold];
  if (m.attrs[attr::nms_eta] < 1 && threshold > 0.5) {
    return m.refuse("ONNX has no threshold that adapts (nms_eta below 1)", remedy::cut_before());
  }
  if (threshold < 0) return m.refuse("ONNX has no nms_threshold below 0");
  if (!m.attrs[attr::normalized]) {
    m.diagnostics.push_back(info("onnx-differs",
                                 "ONNX lets boxes that are less than a pixel apart overlap, and Paddle does not",
                                 "This can only matter for boxes that are a few pixels wide or high."));
  }
  const int64_t most = m.attrs[attr::keep_top_k];
  const Wire boxes = m.in("BBoxes", DType::kFloat32);
  const Wire found =
      node("NonMaxSuppression",
           {comparable_boxes(m, boxes), candidate_scores(m), m.network.ints({most < 0 ? INT32_MAX : most}),
            m.network.floats({std::min(threshold, 1.0)}), m.network.floats({m.attrs[attr::score_threshold]})},
           {}, DType::kInt64);
  const Wire images = gather(found, 1, m.network.scalar(0, DType::kInt64));
  const Wire scores = node("GatherND", {m.in("Scores", DType::kFloat32), found});
  const Wire rows = concat({cast(slice(found, 1, 1, 2), DType::kFloat32), unsqueeze(scores, {1}),
                            node("GatherND", {boxes, gather(found, 1, m.network.ints({0, 2}))})},
                           1);
  return most < 0 ? rows : node("Compress", {rows, is_kept(m, images, scores)}, {{"axis", 0}});
}

}  // namespace

void add_nms_mapper(MapperTable& table) { table[ops::multiclass_nms] = map_nms; }

}  // namespace pdopt::onnx
