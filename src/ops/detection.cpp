// Prior boxes and box decoding.
#include <algorithm>
#include <array>
#include <cmath>

#include "ops/box.h"

#include "ops/family.h"

namespace pdopt {
namespace {

// A prior, relative to the centre of its cell, in pixels.
struct Prior {
  double x;
  double y;
  double width;
  double height;
};

std::vector<Prior> plain_priors(const Attributes& attrs) {
  Floats ratios{1};
  for (const double ratio : attrs[attr::aspect_ratios]) {
    if (std::ranges::any_of(ratios, [&](double seen) { return std::abs(seen - ratio) < 1e-6; })) continue;
    ratios.push_back(ratio);
    if (attrs[attr::flip]) ratios.push_back(1 / ratio);
  }
  std::vector<Prior> priors;
  for (size_t i = 0; i < attrs[attr::min_sizes].size(); ++i) {
    const double size = attrs[attr::min_sizes][i];
    for (const double ratio : ratios) priors.push_back({0, 0, size * std::sqrt(ratio), size / std::sqrt(ratio)});
    if (i >= attrs[attr::max_sizes].size()) continue;
    const double large = std::sqrt(size * attrs[attr::max_sizes][i]);
    const int64_t from_end = attrs[attr::min_max_aspect_ratios_order] ? std::ssize(ratios) - 1 : 0;
    priors.insert(priors.end() - from_end, {0, 0, large, large});
  }
  return priors;
}

std::vector<Prior> dense_priors(const Attributes& attrs, double step_width, double step_height) {
  const double step = std::trunc((step_width + step_height) / 2);
  std::vector<Prior> priors;
  for (size_t i = 0; i < attrs[attr::fixed_sizes].size(); ++i) {
    const double size = attrs[attr::fixed_sizes][i];
    const int64_t density = attrs[attr::densities][i];
    const double shift = std::trunc(step / static_cast<double>(density));
    const auto place = [&](int64_t index) { return (shift - step) / 2 + static_cast<double>(index) * shift; };
    for (const double ratio : attrs[attr::fixed_ratios]) {
      for (int64_t at = 0; at < density * density; ++at) {
        priors.push_back({place(at % density), place(at / density), size * std::sqrt(ratio), size / std::sqrt(ratio)});
      }
    }
  }
  return priors;
}

Result<Types> prior_rule(const Call& call) {
  constexpr size_t kLongestList = 64;
  TRY(require_rank(call, "X", 4));
  TRY(require_rank(call, "Image", 4));
  const bool dense = call.op_type == ops::density_prior_box;
  for (const auto& [name, value] : call.attrs) {
    if (value.get_if<Floats>() && value.get_if<Floats>()->size() > kLongestList)
      return invalid(cat(name, " is too long"));
  }
  if (call.attrs[attr::variances].size() != 4) return invalid("it needs four variances");
  if (dense && (call.attrs[attr::densities].size() != call.attrs[attr::fixed_sizes].size() ||
                std::ranges::any_of(call.attrs[attr::densities], [](int64_t each) { return each < 1 || each > 32; }))) {
    return invalid("it needs a density from 1 to 32 for each fixed size");
  }
  const int64_t count = std::ssize(dense ? dense_priors(call.attrs, 1, 1) : plain_priors(call.attrs));
  Shape shape{call.shape()[2], call.shape()[3], count, 4};
  if (dense && call.attrs[attr::flatten_to_2d]) shape = {element_count(shape, 0, 3), 4};
  return Types(2, {DType::kFloat32, shape});
}

Status prior_box(const Call& call, std::span<Tensor> results) {
  const auto side = [&](SlotName slot, size_t axis) { return static_cast<double>(call.shape(slot)[axis]); };
  const double width = side("Image", 3);
  const double height = side("Image", 2);
  const bool steps_given = call.attrs[attr::step_w] != 0 && call.attrs[attr::step_h] != 0;
  const double step_width = steps_given ? call.attrs[attr::step_w] : width / side("X", 3);
  const double step_height = steps_given ? call.attrs[attr::step_h] : height / side("X", 2);
  const bool dense = call.op_type == ops::density_prior_box;
  const std::vector<Prior> priors =
      dense ? dense_priors(call.attrs, step_width, step_height) : plain_priors(call.attrs);
  int64_t next = 0;
  for (int64_t cell = 0; cell < call.shape()[2] * call.shape()[3]; ++cell) {
    const int64_t row = cell / call.shape()[3];
    for (const Prior& prior : priors) {
      const double x = (static_cast<double>(cell % call.shape()[3]) + call.attrs[attr::offset]) * step_width + prior.x;
      const double y = (static_cast<double>(row) + call.attrs[attr::offset]) * step_height + prior.y;
      Box box{(x - prior.width / 2) / width, (y - prior.height / 2) / height, (x + prior.width / 2) / width,
              (y + prior.height / 2) / height};
      if (dense) box = {std::max(box[0], 0.0), std::max(box[1], 0.0), std::min(box[2], 1.0), std::min(box[3], 1.0)};
      for (size_t i = 0; i < 4; ++i, ++next) {
        results[0].set(next, call.attrs[attr::clip] ? std::clamp(box[i], 0.0, 1.0) : box[i]);
        results[1].set(next, call.attrs[attr::variances][i]);
      }
    }
  }
  return kOk;
}

bool decodes(const Call& call) { return call.attrs[attr::code_type] == "decode_center_size"; }

Result<Types> box_coder_rule(const Call& call) {
  const Shape target = with_leading_ones(call.shape("TargetBox"), decodes(call) ? 3 : 2);
  const Shape priors = with_leading_ones(without_leading_ones(call.shape("PriorBox")), 2);
  const int64_t axis = call.attrs[attr::axis];
  const size_t variances = call.attrs[attr::variance].size();
  if (!is_one_of(call.attrs[attr::code_type], "decode_center_size encode_center_size") || rank(priors) != 2 ||
      !may_equal(priors[1], 4) || !may_equal(target.back(), 4) || axis < 0 || axis > 1 || variances % 4 != 0 ||
      (decodes(call) ? !may_equal(target[target.size() - 2 - axis], priors[0]) : rank(target) != 2)) {
    return invalid(cat("the boxes ", shape_text(target), " do not fit the priors ", shape_text(priors)));
  }
  TRY(require_count(call, "PriorBoxVar", element_count(priors)));
  return Types{{DType::kFloat32, decodes(call) ? target : Shape{target[0], priors[0], 4}}};
}

Status box_coder(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  const int64_t columns = out.shape()[out.shape().size() - 2];
  const int64_t prior_count = call.tensor("PriorBox").size() / 4;
  const double pixel = call.attrs[attr::box_normalized] ? 0 : 1;
  for (int64_t i = 0; i < out.size() / 4; ++i) {
    const int64_t which = decodes(call) && call.attrs[attr::axis] == 1 ? i / columns % prior_count : i % columns;
    const Box prior = box_at(call.tensor("PriorBox"), which);
    const Box target = box_at(call.tensor("TargetBox"), decodes(call) ? i : i / columns);
    Box variance{1, 1, 1, 1};
    if (!call.attrs[attr::variance].empty()) std::copy_n(call.attrs[attr::variance].begin(), 4, variance.begin());
    if (call.has("PriorBoxVar")) variance = box_at(call.tensor("PriorBoxVar"), which);
    for (const int low : {0, 1}) {
      const int high = low + 2;
      const double size = prior[high] - prior[low] + pixel;
      const double centre = prior[low] + size / 2;
      if (decodes(call)) {
        const double middle = variance[low] * target[low] * size + centre;
        const double half = std::exp(variance[high] * target[high]) * size / 2;
        out.set(4 * i + low, middle - half);
        out.set(4 * i + high, middle + half - pixel);
      } else {
        out.set(4 * i + low, ((target[low] + target[high]) / 2 - centre) / size / variance[low]);
        out.set(4 * i + high, std::log(std::abs((target[high] - target[low] + pixel) / size)) / variance[high]);
      }
    }
  }
  return kOk;
}

void add_prior_op(OpTable& table, OpType type, Attributes attrs) {
  attrs.add(attr::variances, Floats{0.1, 0.1, 0.2, 0.2});
  attrs.add(attr::clip, false);
  attrs.add(attr::step_w, 0.0);
  attrs.add(attr::step_h, 0.0);
  attrs.add(attr::offset, 0.5);
  table.define(type, Trait::kReadsOnlyShapes | Trait::kMakesPriors, "X Image", std::move(attrs), prior_rule, prior_box)
      .with_outputs("Boxes|Out Variances");
}

}  // namespace

void add_detection_ops(OpTable& table) {
  add_prior_op(table, ops::prior_box,
               {{attr::min_sizes, Floats{}},
                {attr::max_sizes, Floats{}},
                {attr::aspect_ratios, Floats{}},
                {attr::flip, false},
                {attr::min_max_aspect_ratios_order, false}});
  add_prior_op(table, ops::density_prior_box,
               {{attr::fixed_sizes, Floats{}},
                {attr::fixed_ratios, Floats{}},
                {attr::densities, Ints{}},
                {attr::flatten_to_2d, false}});
  table
      .define(ops::box_coder, Trait::kNone, "TargetBox PriorBox PriorBoxVar?",
              {{attr::code_type, "encode_center_size"},
               {attr::box_normalized, true},
               {attr::axis, 0},
               {attr::variance, Floats{}}},
              box_coder_rule, box_coder)
      .with_outputs("OutputBox|Out|Output");
}

}  // namespace pdopt
