// A stage at one size of its inputs: a list of steps that have all their questions answered.
#pragma once

#include <functional>

#include "engine/team.h"
#include "ops/op_def.h"

namespace pdopt::engine {

class Frame;

// An address, once the buffers have theirs.
struct Place {
  uint32_t buffer = 0;
  size_t offset = 0;  // In bytes.
};

struct PlacedRows {
  Place place;
  kernels::Index stride = 0;
};

struct Step {
  const Op* op;
  std::function<Status(Frame& frame)> run;
  bool is_worth_sharing;
};

struct Buffer {
  enum class Home : uint8_t {
    kArena,
    kConstant,
    kInput,   // A tensor that the stage is given.
    kOutput,  // A new tensor in each run, which the stage hands on.
  };

  Home home;
  size_t offset = 0;             // In the arena.
  Tensor constant;               // Also of an output that planning has already computed.
  const Value* value = nullptr;  // Of an input or an output.
  TensorType type;               // Of an output.
};

struct Plan {
  Tensors inputs;  // What it was made for. Only those that are pinned have values.
  Types input_types;
  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  size_t arena_bytes = 0;
  kernels::Index scratch = 0;  // In floats.
};

// What a step needs while it runs.
class Frame {
 public:
  using BlockRunners = std::function<BlockRunner()>;

  std::vector<uint8_t*> addresses;  // Of the plan's buffers.
  kernels::Output scratch;          // A row for each thread.
  const Team* team = nullptr;       // Null while the step is too small to share.
  // The values that pass between stages, by their ids.
  Tensors held;
  // Gives a runner for the turns of one loop, or for one branch.
  BlockRunners new_block_runner;

  uint8_t* operator[](Place place) const { return addresses[place.buffer] + place.offset; }
  kernels::Output operator[](const PlacedRows& rows) const {
    return {reinterpret_cast<float*>((*this)[rows.place]), rows.stride};
  }

  // Calls work(tasks, scratch) until all tasks are done.
  template <typename Work>
  void share(const kernels::Workload& workload, const Work& work) const {
    if (!team || workload.tasks < 2) return work(workload.all(), scratch.data);
    const auto call = [](const void* erased, kernels::Tasks tasks, float* own) {
      (*static_cast<const Work*>(erased))(tasks, own);
    };
    team->share({&work, call, workload.tasks, scratch});
  }
};

}  // namespace pdopt::engine
