#include "passes/record.h"

#include <algorithm>

#include "ops/op_def.h"

namespace pdopt {
namespace {

using FateKind = Fate::Kind;

// Sizes and fills do not become part of another op: their values were worked out.
bool had_known_values(const Op* op) {
  return has_trait(op, Trait::kFills | Trait::kReadsOnlyShapes) ||
         std::ranges::all_of(op->results, [](const Value* result) { return result->inferred_values.has_value(); });
}

bool is_a_layer(const Op* op) { return has_trait(op, Trait::kLayer); }

// The new op that the erased ones are now part of. A layer that takes in its neighbours is still the same layer, even
// if it changes from a matrix product to an `fc`.
const Op* choose_heir(const std::vector<Op*>& made, const std::vector<const Op*>& erased) {
  const auto new_layer = std::ranges::find_if(made, is_a_layer);
  const auto old_layer = std::ranges::find_if(erased, is_a_layer);
  if (new_layer == made.end() || old_layer == erased.end()) return made.back();
  (*new_layer)->origin = (*old_layer)->origin;
  return *new_layer;
}

// Follows each fused op to one that was written. If its host came to another end, the op shares it.
void follow_fusions(std::vector<Fate>& fates) {
  for (Origin start = 0; start < fates.size(); ++start) {
    std::vector<std::pair<Origin, Fate>> path;
    Origin end = start;
    while (end < fates.size() && fates[end].kind == FateKind::kFused) {
      // Marking it as removed for now ends the walk if the fusions form a ring.
      path.emplace_back(end, std::exchange(fates[end], {FateKind::kRemoved, fates[end].pass}));
      end = path.back().second.into;
    }
    if (end >= fates.size()) continue;
    const Fate last = fates[end];
    for (const auto& [origin, fate] : path) {
      fates[origin] =
          last.kind == FateKind::kKept ? Fate{FateKind::kFused, fate.pass, end} : Fate{last.kind, fate.pass};
    }
  }
}

}  // namespace

Record::Record(const Model& model, std::string_view dead_ops_pass)
    : fates_(model.source.nodes.size(), {FateKind::kRemoved, dead_ops_pass}) {
  for (const Origin origin : model.needed_ops) note(origin, {});
}

void Record::note(Origin origin, const Fate& fate) {
  if (origin < fates_.size() && origin != fate.into) fates_[origin] = fate;
}

void Record::note_rewrite(std::string_view pass, Graph& graph, size_t first_new, const std::vector<const Op*>& erased,
                          const Values& replacement) {
  std::vector<Op*> made;
  for (size_t id = first_new; id < graph.op_id_limit(); ++id) {
    if (Op* op = graph.op_with_id(id); !op->erased) made.push_back(op);
  }
  const Op* heir = made.empty() ? nullptr : choose_heir(made, erased);
  const bool is_constant =
      std::ranges::all_of(replacement, [](const Value* value) { return !value || value->is_weight(); });
  for (const Op* op : erased) {
    if (op->origin >= fates_.size()) continue;
    if (std::ranges::count(made, op->origin, &Op::origin) > 0) {
      const bool has_new_form = made.size() > 1 || heir->def != op->def;
      if (has_new_form && fates_[op->origin].pass.empty()) note(op->origin, {FateKind::kKept, pass});
    } else if (is_constant || had_known_values(op)) {
      note(op->origin, {FateKind::kFolded, pass});
    } else if (heir && !has_trait(op, Trait::kReshapes)) {  // A reshape computes nothing that could be fused.
      note(op->origin, {FateKind::kFused, pass, heir->origin});
    } else {
      note(op->origin, {FateKind::kRemoved, pass});
    }
  }
}

void Record::conclude(const Summary& written, Summary& source) const {
  std::vector<bool> is_written(fates_.size());
  for (const Node& node : written.nodes) {
    if (node.origin < fates_.size()) is_written[node.origin] = true;
  }
  std::vector<Fate> fates = fates_;
  for (Origin origin = 0; origin < fates.size(); ++origin) {
    Fate& fate = fates[origin];
    // No pass took it away, so it needed no op in the graph or in the file, like many a reshape.
    if (!is_written[origin] && fate.kind == FateKind::kKept) fate = {FateKind::kRemoved};
    // It became several ops, and only some of them went.
    if (is_written[origin] && fate.kind != FateKind::kKept) fate = {FateKind::kKept, fate.pass};
  }
  follow_fusions(fates);
  for (Origin origin = 0; origin < fates.size(); ++origin) source.nodes[origin].fate = fates[origin];
}

}  // namespace pdopt
