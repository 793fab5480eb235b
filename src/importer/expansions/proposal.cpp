// The steps of Faster R-CNN between its two stages. Regions are rows of boxes, and a list of counts says how many of
// them each image has. Files from Paddle 1 keep those counts out of sight (as "LoD"), and are read for a batch of one.
#include <cmath>

#include "importer/expansion.h"

namespace pdopt {
namespace {

Exprs best_of(Expr x, Expr count, bool largest = true) {
  return x.formula().add({ops::top_k_v2, {{"X", x.value()}, {"K", count.value()}}, {{attr::largest, largest}}}, 2);
}

// How many of the regions each image has.
Expr counts_of(Expr images, Expr batch) {
  return is_equal(count_up(batch).unsqueeze({1}), images).cast(DType::kInt32).reduce(ops::reduce_sum, {1});
}

Expr low_corner(Expr boxes) { return boxes.slice(-1, 0, 2); }
Expr high_corner(Expr boxes) { return boxes.slice(-1, 2, 4); }
Expr both_sides(Expr holds) { return holds.at(-1, 0) & holds.at(-1, 1); }

struct Candidates {
  Expr scores;  // [images, count]
  Expr boxes;   // [images, count, 4]
};

Candidates best_decoded(Expansion& e, double pixel) {
  const Expr all_scores = e.in("Scores").transpose({0, 2, 3, 1}).reshape({0, -1});
  const auto most = e.take<int64_t>("pre_nms_topN", 6000);
  const Exprs best = best_of(all_scores, most > 0 ? least(all_scores.size(1), most) : all_scores.size(1));
  const Expr places = best[1].unsqueeze({2});
  const auto of_anchors = [&](SlotName slot) {
    return e.op(ops::gather_nd, {{"X", e.in(slot).reshape({-1, 4}).value()}, {"Index", places.value()}});
  };
  const Expr all_deltas = e.in("BboxDeltas").transpose({0, 2, 3, 1}).reshape({0, -1, 4});
  const Expr rows = places.apply(ops::tile, {{attr::repeat_times, Ints{1, 1, 4}}});
  const Expr deltas =
      e.op(ops::take_along_axis, {{"X", all_deltas.value()}, {"Index", rows.value()}}, {{attr::axis, 1}}) *
      of_anchors("Variances");
  const Expr anchors = of_anchors("Anchors");
  const Expr size = high_corner(anchors) - low_corner(anchors) + pixel;
  const Expr centre = low_corner(deltas) * size + (low_corner(anchors) + size * 0.5);
  const Expr reach = least(high_corner(deltas), std::log(1000.0 / 16)).apply(ops::exp) * size * 0.5;
  return {best[0], join({centre - reach, centre + reach - pixel}, 2)};
}

// The results are the regions, their scores and their counts.
Exprs generate_proposals(Expansion& e) {
  const bool has_scale = e.has("ImInfo");
  const double pixel = e.take("pixel_offset", true) ? 1 : 0;
  const Expr info = e.in(has_scale ? SlotName("ImInfo") : "ImShape").unsqueeze({1});
  const Expr image = info.gather(2, e.ints({1, 0}));
  const Candidates decoded = best_decoded(e, pixel);
  const Expr boxes = least(decoded.boxes, join({image, image}, 2) - pixel).apply(ops::relu);
  const Expr extent = high_corner(boxes) - low_corner(boxes);
  const Expr is_valid =
      both_sides(std::max(e.take("min_size", 0.1), 1.0) <= (has_scale ? extent / info.slice(2, 2, 3) : extent) + pixel);
  // An image with no valid box gets one of zeros.
  const Expr has_none = is_equal(is_valid.cast(DType::kFloat32).reduce(ops::reduce_max, {1}, true), 0);
  const Expr scores =
      join({choose(is_valid, decoded.scores, -INFINITY), choose(has_none, e.scalar(0, DType::kFloat32), -INFINITY)}, 1);
  const double threshold = e.take("nms_thresh", 0.5);
  const auto most = e.take<int64_t>("post_nms_topN", 1000);
  const Attributes attrs{{attr::background_label, -1},
                         {attr::score_threshold, double{std::numeric_limits<float>::lowest()}},
                         {attr::nms_top_k, -1},
                         {attr::nms_threshold, threshold > 0 ? threshold : 1},
                         {attr::nms_eta, e.take("eta", 1.0)},
                         {attr::keep_top_k, most > 0 && threshold > 0 ? most : -1},
                         {attr::normalized, pixel == 0}};
  const Expr padded = boxes.apply(ops::pad, {{attr::paddings, Ints{0, 0, 0, 1, 0, 0}}});
  const Exprs found =
      e.add({ops::multiclass_nms, {{"BBoxes", padded.value()}, {"Scores", scores.unsqueeze({1}).value()}}, attrs}, 3);
  return {found[0].slice(1, 2, 6), found[0].slice(1, 1, 2), found[2]};
}

// The best regions of all levels and all images together, by image and then by falling score.
Exprs collect_proposals(Expansion& e) {
  const Exprs levels = e.list("MultiLevelRois");
  const Expr regions = join(levels, 0);
  const Expr count = least(regions.size(0), e.take<int64_t>("post_nms_topN", 0));
  const Expr best = best_of(join(e.list("MultiLevelScores"), 0).flatten(), count)[1];
  if (!e.has("MultiLevelRoIsNum")) return {regions.gather(0, best), count.cast(DType::kInt32)};
  Exprs images = e.list("MultiLevelRoIsNum");
  const Expr batch = images.front().size(0);
  if (!e.require(images.size() == levels.size(), "it needs counts for each level")) return {};
  for (size_t i = 0; i < images.size(); ++i) images[i] = run_of_each(images[i], levels[i].size(0));
  const Exprs by_image = best_of(join(images, 0).gather(0, best), count, false);
  return {regions.gather(0, best.gather(0, by_image[1])), counts_of(by_image[0], batch)};
}

// The results are the regions of each level, where each region went, and the counts of each level.
Exprs distribute_proposals(Expansion& e) {
  const Expr regions = e.in("FpnRois");
  const double first = e.take("min_level", 2.0);
  const int64_t levels = to_int(e.take("max_level", 5.0) - first + 1);
  const double usual_level = e.take("refer_level", 4.0);
  if (!e.require(levels > 0 && levels <= 16, "its levels are not valid")) return {};
  const Expr extent = high_corner(regions) - low_corner(regions);
  const Expr sides = extent + (e.take("pixel_offset", true) ? 1 : 0);
  const Expr area = choose(both_sides(0 <= extent), sides.at(1, 0) * sides.at(1, 1), 0);
  const Expr relative = area.apply(ops::sqrt) / e.take("refer_scale", 224.0) + 1e-6;
  // Each level starts at twice the size of the one before. Comparing is exact, where a logarithm would not be.
  Floats starts;
  for (int64_t level = 1; level < levels; ++level)
    starts.push_back(std::exp2(first + static_cast<double>(level) - usual_level));
  const Expr level_of = (e.floats(starts) <= relative.unsqueeze({1})).cast(DType::kInt32).reduce(ops::reduce_sum, {1});
  Exprs members;
  Exprs results;
  for (int64_t level = 0; level < levels; ++level) {
    members.push_back(e.op(ops::where_index, {{"Condition", is_equal(level_of, level).value()}}).squeeze({1}));
    results.push_back(regions.gather(0, members.back()));
  }
  const Expr order = join(members, 0);
  results.push_back(best_of(order, order.size(0), false)[1].unsqueeze({1}).cast(DType::kInt32));
  if (!e.has("RoisNum")) return results;
  const Expr images = run_of_each(e.in("RoisNum"), regions.size(0));
  for (const Expr own : members) results.push_back(counts_of(images.gather(0, own), e.in("RoisNum").size(0)));
  return results;
}

// Makes a larger batch an error, where it would be a wrong answer.
Expr as_batch_of_one(Expr x) { return x.reshape({1, x.sizes(1, x.rank())}); }

Exprs roi_align(Expansion& e) {
  const Expr regions = e.in("ROIs");
  const bool has_counts = e.has("RoisNum");
  const Expr x = has_counts ? e.in() : as_batch_of_one(e.in());
  const Expr images =
      has_counts ? run_of_each(e.in("RoisNum"), regions.size(0)) : e.scalar(0, DType::kInt64).expand({regions.size(0)});
  return {e.op(ops::roi_align, {{"X", x.value()}, {"ROIs", regions.value()}, {"Images", images.value()}},
               e.take_for(ops::roi_align))};
}

// Repeats each image's row of X for each of its regions in Y.
Exprs sequence_expand(Expansion& e) {
  const Expr x = as_batch_of_one(e.in());
  return {x.expand({e.in("Y").size(0), x.sizes(1, x.rank())})};
}

}  // namespace

std::span<const ExpansionDef> proposal_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"collect_fpn_proposals", collect_proposals, "", "FpnRois RoisNum"},
      {"distribute_fpn_proposals", distribute_proposals, "", "MultiFpnRois RestoreIndex MultiLevelRoIsNum"},
      {"generate_proposals generate_proposals_v2", generate_proposals, "", "RpnRois RpnRoiProbs RpnRoisNum"},
      {"lod_reset", [](Expansion& e) -> Exprs { return {e.in().apply(ops::assign)}; }, "Y append target_lod"},
      {"roi_align", roi_align},
      {"sequence_expand", sequence_expand, "ref_level"},
  };
  return kAll;
}

}  // namespace pdopt
