// Making, decoding and choosing boxes. A box is [left, top, right, bottom].
#include <cmath>

#include "importer/expansion.h"

namespace pdopt {
namespace {

// The width and the height, from a list of sizes that starts with the height.
Expr width_and_height(Expr sizes, int64_t axis) {
  return sizes.gather(axis, sizes.formula().ints({1, 0})).cast(DType::kFloat32);
}

// X holds, for each anchor and cell, an offset, a size, a confidence and the classes' scores.
Exprs yolo_box(Expansion& e) {
  const Floats anchors = e.take("anchors", Floats{});
  const int64_t count = std::ssize(anchors) / 2;
  const auto classes = e.take<int64_t>("class_num", 0);
  const double spread = e.take("scale_x_y", 1.0);
  const bool has_overlaps = e.take("iou_aware", false);
  const double overlap_share = e.take("iou_aware_factor", 0.5);
  const Expr x = e.in();
  if (!e.require(count > 0 && classes > 0 && classes < kToLast, "it needs anchors and classes")) return {};
  const auto by_cell = [&](Expr planes, int64_t values) {
    return planes.reshape({0, count, values, -1}).transpose({0, 1, 3, 2});
  };
  const Expr raw = by_cell(has_overlaps ? x.slice(1, count, kToLast) : x, 5 + classes);
  const Expr squashed = raw.apply(ops::sigmoid);
  Expr confidence = squashed.slice(3, 4, 5);
  if (has_overlaps) {
    const Expr overlap = by_cell(x.slice(1, 0, count), 1).apply(ops::sigmoid);
    confidence = confidence.apply(ops::pow, {{attr::factor, 1 - overlap_share}}) *
                 overlap.apply(ops::pow, {{attr::factor, overlap_share}});
  }
  const Expr image = width_and_height(e.in("ImgSize"), 1).unsqueeze({1, 2});
  const Expr cell = image / width_and_height(x.sizes(2, 4), 0);
  const Expr centre = squashed.slice(3, 0, 2) * spread + (cell_coordinates(x).reshape({-1, 2}) - (spread - 1) / 2);
  const Expr reach = raw.slice(3, 2, 4).apply(ops::exp) *
                     (e.floats(anchors).reshape({count, 1, 2}) / (2 * e.take("downsample_ratio", 32.0)));
  Expr low = (centre - reach) * cell;
  Expr high = (centre + reach) * cell;
  if (e.take("clip_bbox", true)) {
    low = low.apply(ops::relu);
    high = least(high, image - 1);
  }
  const Expr is_faint = confidence < e.take("conf_thresh", 0.01);
  const Expr scores = squashed.slice(3, 5, kToLast) * choose(is_faint, 0, confidence);
  return {choose(is_faint, 0, join({low, high}, 3)).reshape({0, -1, 4}), scores.reshape({0, -1, classes})};
}

// ImInfo is the height, the width and the scale of one image.
Exprs box_clip(Expansion& e) {
  const Expr info = e.in("ImInfo").reshape({3});
  const Expr last = (info.gather(0, e.ints({1, 0, 1, 0})) / info.at(0, 2)).apply(ops::round) - 1;
  return {least(e.in(), last).apply(ops::relu)};
}

// The results are [height, width, anchors, 4].
Exprs anchor_generator(Expansion& e) {
  const Floats stride = e.take("stride", Floats{16, 16});
  const Floats sizes = e.take("anchor_sizes", Floats{});
  const Floats ratios = e.take("aspect_ratios", Floats{});
  const double offset = e.take("offset", 0.5);
  if (!e.require(stride.size() == 2 && sizes.size() <= 64 && ratios.size() <= 64,
                 "its strides, sizes or ratios are not valid"))
    return {};
  Floats corners;
  for (const double ratio : ratios) {
    const double width = std::round(std::sqrt(stride[0] * stride[1] / ratio));
    for (const double size : sizes) {
      const double across = (size / stride[0] * width - 1) / 2;
      const double down = (size / stride[1] * std::round(width * ratio) - 1) / 2;
      corners.insert(corners.end(), {-across, -down, across, down});
    }
  }
  const Expr centres = cell_coordinates(e.in()) * e.floats(stride) + (e.floats(stride) - 1) * offset;
  const Expr anchors = join({centres, centres}, 2).unsqueeze({2}) + e.floats(corners).reshape({-1, 4});
  return {anchors, e.floats(e.take("variances", Floats{})).expand({anchors.sizes()})};
}

// After a region proposal network, Scores is [regions, classes] and BBoxes is [regions, classes, 4]. RoisNum says how
// many of the regions each image has. Each image is then given all the regions, with no score for those of the others.
Exprs multiclass_nms(Expansion& e) {
  const Attributes attrs = e.take_for(ops::multiclass_nms);
  const auto suppress = [&](Expr boxes, Expr scores) {
    return e.add({ops::multiclass_nms, {{"BBoxes", boxes.value()}, {"Scores", scores.value()}}, attrs}, 3);
  };
  const Expr given = e.in("Scores");
  const std::optional<Expr> counts = e.has("RoisNum") ? std::optional(e.in("RoisNum")) : std::nullopt;
  if (given.rank() != 2) return suppress(e.in("BBoxes"), given);
  Expr boxes = e.in("BBoxes").transpose({1, 0, 2}).unsqueeze({0});
  Expr scores = given.transpose({1, 0}).unsqueeze({0});
  if (counts && counts->dim(0) != 1) {
    scores = choose(is_equal(count_up(counts->size(0)).unsqueeze({1, 2}), run_of_each(*counts, given.size(0))), scores,
                    -INFINITY);
    boxes = boxes.expand({counts->size(0), boxes.sizes(1, 4)});
  }
  Exprs found = suppress(boxes, scores);
  const Expr region = found[1].combine(ops::elementwise_mod, greatest(given.size(0), 1));
  found[1] = (region * given.size(1) + found[0].slice(1, 0, 1).cast(DType::kInt64)).cast(DType::kInt32);
  return found;
}

// The boxes come best first, and the result lists those that stay.
Exprs suppress_in_order(Expansion& e) {
  const Expr boxes = e.in("Boxes");
  const Expr scores = (boxes.size(0) - count_up(boxes.size(0))).cast(DType::kFloat32).unsqueeze({0, 1});
  const Attributes attrs{{attr::background_label, -1},
                         {attr::nms_top_k, -1},
                         {attr::keep_top_k, -1},
                         {attr::nms_threshold, e.take("iou_threshold", 1.0)}};
  const Exprs found =
      e.add({ops::multiclass_nms, {{"BBoxes", boxes.unsqueeze({0}).value()}, {"Scores", scores.value()}}, attrs}, 3);
  return {found[1].squeeze({1}).cast(DType::kInt64)};
}

}  // namespace

std::span<const ExpansionDef> detection_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"anchor_generator", anchor_generator, "", "Anchors Variances"},
      {"box_clip", box_clip},
      {"multiclass_nms", multiclass_nms, "", "Out Index NmsRoisNum"},
      {"nms", suppress_in_order, "", "KeepBoxesIdxs|Out"},
      {"yolo_box", yolo_box, "", "Boxes Scores"},
  };
  return kAll;
}

}  // namespace pdopt
