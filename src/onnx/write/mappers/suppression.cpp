// multiclass_nms is built around NonMaxSuppression, which lists [image, class, box] by image, class and falling score:
// the order of Paddle's rows. The background, nms_top_k and keep_top_k are ours to add. ONNX has nothing like
// matrix_nms.
#include <algorithm>
#include <cmath>

#include "onnx/write/arithmetic.h"
#include "onnx/write/layout.h"
#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {
namespace {

constexpr double kNoScore = -INFINITY;

// Keeps the `count` best scores along the last axis, and leaves the others with none.
Wire best_scores(Wire scores, int64_t axis, int64_t count) {
  const Wires best = top_k(scores, axis, minimum(size_of(scores, axis), count));
  const Wire none = expand(scores.network().scalar(kNoScore, DType::kFloat32), shape_of(scores));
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
  const bool has_background = background >= 0 && (!is_known(shape[1]) || background < shape[1]);
  return has_background ? where(equal(labels, background), kNoScore, scores) : scores;
}

Wire column_of(Wire matrix, int64_t column) { return slice(matrix, 1, column, column + 1); }

// `found` holds [image, class, box] for each row.
Wire give_detections(Mapping& m, Wire found, Wire scores) {
  const Wire boxes = m.in("BBoxes", DType::kFloat32);
  const Wire places = rank(m.shape("BBoxes")) == 4 ? found : gather(found, 1, m.network.ints({0, 2}));
  const Wire rows = concat(
      {cast(column_of(found, 1), DType::kFloat32), unsqueeze(scores, {1}), node("GatherND", {boxes, places})}, 1);
  const Wire batch = size_of(m.in("Scores"), 0);
  if (m.shape("Scores")[0] == 1) return m.give({rows, column_of(found, 2), size_of(found, 0)});
  const Wire counts =
      reduce("ReduceSum", cast(equal(column_of(found, 0), positions(batch)), DType::kInt32), {0}, false);
  return m.give({rows, column_of(found, 0) * size_of(m.in("Scores"), 2) + column_of(found, 2), counts});
}

// To Paddle a box that is inside out overlaps nothing, where ONNX would turn it round. An empty one stands in for it.
Wire comparable_boxes(const Mapping& m, Wire boxes) {
  const Wires corners = split(boxes, 2, {2, 2});
  const Wire inside_out = less(reduce("ReduceMin", corners[1] - corners[0], {2}, true), 0);
  return where(inside_out, 0, m.attrs[attr::normalized] ? boxes : boxes + m.network.floats({0, 0, 1, 1}));
}

// [image, class, box] for each box that no better one of its class covers.
Wire survivors(const Mapping& m) {
  const int64_t most = m.attrs[attr::keep_top_k];
  const auto suppress = [&](Wire boxes, Wire scores) {
    return node("NonMaxSuppression",
                {comparable_boxes(m, boxes), scores, m.network.ints({most < 0 ? INT32_MAX : most}),
                 m.network.floats({std::min(m.attrs[attr::nms_threshold], 1.0)}),
                 m.network.floats({m.attrs[attr::score_threshold]})},
                {}, DType::kInt64);
  };
  const Wire boxes = m.in("BBoxes", DType::kFloat32);
  if (rank(m.shape("BBoxes")) == 3) return suppress(boxes, candidate_scores(m));
  // Where each class has its own boxes, it passes for an image with one class.
  const auto by_class = [](Wire x) { return node("Flatten", {x}, {{"axis", 2}}); };
  const Wire found = suppress(reshape(by_class(boxes), {0, -1, 4}), unsqueeze(by_class(candidate_scores(m)), {1}));
  const Wire classes = size_of(m.in("Scores"), 1);
  return concat({column_of(found, 0) / classes, modulo(column_of(found, 0), classes), column_of(found, 2)}, 1);
}

// Those of the rows that are among the best of their image, in the order that they had.
Wire best_of_each_image(const Mapping& m, Wire found) {
  const int64_t most = m.attrs[attr::keep_top_k];
  if (most < 0 || m.shape("Scores")[1] == 1) return found;
  const Wire scores = node("GatherND", {m.in("Scores", DType::kFloat32), found});
  if (m.shape("Scores")[0] == 1) {
    const Wire count = minimum(size_of(found, 0), most);
    return gather(found, 0, top_k(top_k(scores, 0, count)[1], 0, count, false)[0]);
  }
  const Wire each_image = unsqueeze(positions(size_of(m.in("Scores"), 0)), {1});
  const Wire by_image =
      where(equal(each_image, gather(found, 1, m.network.scalar(0, DType::kInt64))), scores, kNoScore);
  return compress(found, less(kNoScore, reduce("ReduceMax", best_scores(by_image, 1, most), {0}, false)));
}

// Where each class has its own boxes, Paddle lists them as they were given, and not by score.
Wire in_given_order(const Mapping& m, Wire found) {
  const Wire scores = m.in("Scores");
  const Wire list = column_of(found, 0) * size_of(scores, 1) + column_of(found, 1);
  const Wire place = reshape(list * size_of(scores, 2) + column_of(found, 2), Ints{-1});
  return gather(found, 0, top_k(place, 0, size_of(found, 0), false)[1]);
}

Wire map_nms(Mapping& m) {
  const double threshold = m.attrs[attr::nms_threshold];
  if (m.attrs[attr::nms_eta] < 1 && threshold > 0.5)
    return m.refuse("ONNX has no threshold that adapts (nms_eta below 1)");
  if (threshold < 0) return m.refuse("ONNX has no nms_threshold below 0");
  if (!m.attrs[attr::normalized]) {
    m.diagnostics.push_back(info("onnx-differs",
                                 "ONNX lets boxes that are less than a pixel apart overlap, and Paddle does not",
                                 "This can only matter for boxes that are a few pixels wide or high."));
  }
  Wire found = best_of_each_image(m, survivors(m));
  if (rank(m.shape("BBoxes")) == 4) found = in_given_order(m, found);
  return give_detections(m, found, node("GatherND", {m.in("Scores", DType::kFloat32), found}));
}

// How much of their union each two of an image's boxes share: [images, count, count].
Wire overlaps_of(const Mapping& m, Wire boxes) {
  const double pixel = m.attrs[attr::normalized] ? 0 : 1;
  const auto area_between = [&](Wire low, Wire high, int64_t axis) {
    const Wire extent = high - low;
    return where(less(reduce("ReduceMin", extent, {axis}, false), 0), 0,
                 reduce("ReduceProd", extent + pixel, {axis}, false));
  };
  const Wires corners = split(transpose(boxes, {2, 0, 1}), 0, {2, 2});
  const auto down = [](Wire x) { return unsqueeze(x, {-1}); };
  const auto across = [](Wire x) { return unsqueeze(x, {-2}); };
  const Wire shared =
      area_between(maximum(down(corners[0]), across(corners[0])), minimum(down(corners[1]), across(corners[1])), 0);
  const Wire area = area_between(corners[0], corners[1], 0);
  return where(equal(shared, 0), 0, shared / (down(area) + across(area) - shared));
}

// The decayed scores of the `count` best candidates of each image, whatever their class, and where those are in
// `scores`. A score depends only on better ones, so these are as they would be among all candidates. Last comes the
// worst raw score.
Wires decay_best(const Mapping& m, Wire scores, Wire count) {
  const Wires best = top_k(scores, 1, count);
  const Wire box_count = size_of(m.in("Scores"), 2);
  const Wire labels = best[1] / box_count;
  const Wire places = node("Tile", {unsqueeze(modulo(best[1], box_count), {2}), m.network.ints({1, 1, 4})});
  const Wire boxes = node("GatherElements", {m.in("BBoxes", DType::kFloat32), places}, {{"axis", 1}});
  // In row i and column j: whether j is a better box of the same class.
  const Wire is_rival = both(equal(unsqueeze(labels, {2}), unsqueeze(labels, {1})),
                             less(positions(count), unsqueeze(positions(count), {1})));
  const Wire overlaps = where(is_rival, overlaps_of(m, boxes), 0);
  const Wire excuses = unsqueeze(reduce("ReduceMax", overlaps, {2}, false), {1});
  const Wire decays = m.attrs[attr::use_gaussian]
                          ? unary("Exp", (excuses * excuses - overlaps * overlaps) * m.attrs[attr::gaussian_sigma])
                          : (1 - overlaps) / (1 - excuses);
  const Wire decayed = best[0] * reduce("ReduceMin", where(less(decays, 1), decays, 1), {2}, false);
  const Wire is_candidate =
      both(less(m.attrs[attr::score_threshold], best[0]), less(m.attrs[attr::post_threshold], decayed));
  return {where(is_candidate, decayed, kNoScore), best[1], slice(best[0], 1, -1, kToTheEnd)};
}

// Comparing all candidates with each other can take gigabytes. So a loop takes twice as many each time, until none that
// is left out could make it into the result even with its whole score.
Wire map_matrix_nms(Mapping& m) {
  constexpr int64_t kFirstCount = 512;
  Network& network = m.network;
  const Wire scores = node("Flatten", {candidate_scores(m)}, {{"axis", 1}});
  const Wire total = size_of(m.in("Scores"), 1) * size_of(m.in("Scores"), 2);
  const int64_t most = m.attrs[attr::keep_top_k] < 0 ? INT32_MAX : m.attrs[attr::keep_top_k];
  const double least_score = std::max(m.attrs[attr::score_threshold], m.attrs[attr::post_threshold]);
  const Shape open{kUnknown, kUnknown};
  const Wires state{network.add_signal(DType::kInt64, Shape{}), network.add_signal(DType::kBool, Shape{}),
                    network.add_signal(DType::kInt64, Shape{1}), network.add_signal(DType::kFloat32, open),
                    network.add_signal(DType::kInt64, open)};
  const Network::Body body = network.make_body("body", state, [&] {
    const Wire count = minimum(state[2], total);
    const Wires decayed = decay_best(m, scores, count);
    const Wires kept = top_k(decayed[0], 1, minimum(count, most));
    const Wire to_beat = where(less(count, most), least_score, maximum(slice(kept[0], 1, -1, kToTheEnd), least_score));
    const Wire margin = reduce("ReduceMax", decayed[2] - to_beat, {0, 1}, false);
    const Wire goes_on = both(less(0, margin), reshape(less(count, total), Ints{}));
    return Wires{goes_on, count * 2, kept[0], node("GatherElements", {decayed[1], kept[1]}, {{"axis", 1}})};
  });
  const auto none = [&](DType dtype) { return network.constant(Tensor({dtype, {1, 1}})); };
  const Wires last = network.add_node_with(
      {body}, "Loop",
      {{}, network.scalar(1, DType::kBool), network.ints({kFirstCount}), none(DType::kFloat32), none(DType::kInt64)},
      {DType::kInt64, DType::kFloat32, DType::kInt64});
  const Wire cells = transpose(node("NonZero", {less(kNoScore, last[1])}, {}, DType::kInt64), {1, 0});
  const Wire flat = unsqueeze(node("GatherND", {last[2], cells}), {1});
  const Wire box_count = size_of(m.in("Scores"), 2);
  return give_detections(m, concat({column_of(cells, 0), flat / box_count, modulo(flat, box_count)}, 1),
                         node("GatherND", {last[1], cells}));
}

}  // namespace

void add_suppression_mappers(MapperTable& table) {
  table[ops::multiclass_nms] = map_nms;
  table[ops::matrix_nms] = map_matrix_nms;
}

}  // namespace pdopt::onnx
