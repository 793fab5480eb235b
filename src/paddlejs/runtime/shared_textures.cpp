#include "paddlejs/runtime/shared_textures.h"

#include <algorithm>
#include <map>
#include <utility>

#include "paddlejs/runtime/channel_packing.h"
#include "paddlejs/runtime/scheduler.h"
#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {

Names tensors_read_by(const RuntimeOp& op) {
  Names names;
  for (const Slot& slot : op.inputs) names.insert(names.end(), slot.tensors.begin(), slot.tensors.end());
  return names;
}

Shape layout_of(const Var& var) { return with_leading_ones(var.shape, 4); }

namespace {

// The same file must be right under webgl_pack_channel, where the ops run in another order. This keeps the steps of
// that run in which each texture is taken.
class PackedRun {
 public:
  explicit PackedRun(const Document& document) {
    const std::optional<std::vector<RuntimeOp>> ops = ops_with_packed_channels(document);
    if (!ops) return;
    int64_t step = 0;
    for (const size_t index : running_order(*ops)) {
      ++step;
      for (const Name name : rendered_results((*ops)[index])) lives_[name] = {step, step};
      for (const Name name : tensors_read_by((*ops)[index])) lives_[name].last = step;
    }
  }

  // False if another tensor is in the texture at some time of this one's life.
  bool try_take(Name texture, Name tensor) {
    const Life life = lives_[tensor];
    if (life.first == 0) return true;
    std::map<int64_t, int64_t>& taken = first_by_last_[texture.id()];
    if (const auto next = taken.lower_bound(life.first); next != taken.end() && next->second <= life.last) return false;
    taken[life.last] = life.first;
    return true;
  }

 private:
  struct Life {
    int64_t first = 0;  // Zero if it is not computed in that run.
    int64_t last = 0;
  };

  ByName<Life> lives_;
  std::map<uint32_t, std::map<int64_t, int64_t>> first_by_last_;
};

// Takes one of the textures that were freed last, or else leaves the var its own.
bool borrow_texture(Var& var, Names& unused, PackedRun& packed) {
  constexpr ptrdiff_t kMostTries = 16;
  for (auto next = unused.end(); next != unused.begin() && unused.end() - next < kMostTries;) {
    if (!packed.try_take(*--next, var.name)) continue;
    var.borrowed_texture = *next;
    unused.erase(next);
    return true;
  }
  packed.try_take(var.name, var.name);
  return false;
}

}  // namespace

int64_t share_textures(Document& document) {
  std::vector<size_t> order = running_order(document.ops);
  // On some devices the last op draws into a texture of another format.
  if (!order.empty()) order.pop_back();
  ByName<int64_t> reads_left;
  for (const RuntimeOp& op : document.ops) {
    for (const Name name : tensors_read_by(op)) ++reads_left[name];
  }
  int64_t count = 0;
  PackedRun packed(document);
  std::map<Shape, Names> free_textures;
  ByName<const Var*> holders;  // The results that have a texture to give up.
  const auto release_if_dead = [&](Name name) {
    const Var* var = reads_left[name] == 0 ? std::exchange(holders[name], nullptr) : nullptr;
    if (var) free_textures[layout_of(*var)].push_back(var->texture());
  };
  for (const size_t index : order) {
    const RuntimeOp& op = document.ops[index];
    // Nothing is known of what a user's own op does with its result.
    const Names results = find_shader(op.type) ? rendered_results(op) : Names();
    for (const Name name : results) {
      Var& var = document.mutable_vars()[document.find_var(name) - document.vars().data()];
      holders[name] = &var;
      if (borrow_texture(var, free_textures[layout_of(var)], packed)) ++count;
    }
    for (const Name name : tensors_read_by(op)) {
      --reads_left[name];
      release_if_dead(name);
    }
    for (const Name name : results) release_if_dead(name);
  }
  return count;
}

}  // namespace pdopt::paddlejs
