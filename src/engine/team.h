// Threads that share the work of a step. Whoever owns the threads decides which of them does what; the answer does not
// depend on it, as every value is computed by one task in one way.
#pragma once

#include <cstdint>
#include <functional>

#include "kernels/rows.h"

namespace pdopt::engine {

struct Job {
  const void* work;
  void (*call)(const void* work, kernels::Tasks tasks, float* scratch);
  kernels::Index tasks;
  kernels::Output scratch;  // A row for each thread.

  // Does one of `parts` about equal parts. It allocates nothing, so any thread may call it.
  void do_part(int64_t part, int64_t parts, kernels::Index thread) const {
    const auto start_of = [&](int64_t index) { return static_cast<kernels::Index>(tasks * index / parts); };
    call(work, {start_of(part), start_of(part + 1)}, scratch[thread]);
  }
};

struct Team {
  kernels::Index size = 1;
  // Returns when all parts of the job are done.
  std::function<void(const Job& job)> share;
};

}  // namespace pdopt::engine
