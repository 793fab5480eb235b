// The entry of the engine's own modules, which only run.
#include <emscripten.h>
#include <emscripten/bind.h>

#include "bindings/call.h"
#include "driver/session.h"

// From Emscripten's own library.
extern "C" void _emscripten_stack_restore(uintptr_t top);

namespace {

using emscripten::val;

// The kernels keep little on the stack.
constexpr size_t kStackOfAHelper = 64 << 10;

struct SharedJob {
  const pdopt::engine::Job& job;
  const uint8_t* stacks;
};

// JavaScript has the threads; see js/engine/team.ts. `share(job, tasks)` has them call do_part().
void work_with(pdopt::Session& session, uint32_t threads, const val& share) {
  const pdopt::Bytes stacks = pdopt::Bytes::to_be_filled((threads - 1) * kStackOfAHelper);
  session.work_with({static_cast<pdopt::kernels::Index>(threads), [=](const pdopt::engine::Job& job) {
                       const SharedJob shared{job, stacks.data()};
                       share(reinterpret_cast<uintptr_t>(&shared), job.tasks);
                     }});
}

[[gnu::noinline]] void do_part_here(const SharedJob& shared, int32_t part, int32_t parts, int32_t thread) {
  shared.job.do_part(part, parts, thread);
}

}  // namespace

// A helper is another instance of this module on the same memory, and this is all that it ever calls. It would start on
// the stack of thread 0, so it moves to its own before it keeps anything there.
extern "C" EMSCRIPTEN_KEEPALIVE void do_part(const SharedJob* shared, int32_t part, int32_t parts, int32_t thread) {
  if (thread > 0) _emscripten_stack_restore(reinterpret_cast<uintptr_t>(shared->stacks) + thread * kStackOfAHelper);
  do_part_here(*shared, part, parts, thread);
}

EMSCRIPTEN_BINDINGS(runner) {
  emscripten::function("workWith", &work_with);
  emscripten::function(
      "call",
      +[](const std::string& options, const emscripten::val& host) { return call(pdopt::serve_onnx, options, host); });
}
