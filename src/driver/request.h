// One call from the library, and its answer.
#pragma once

#include <functional>
#include <set>

#include "ir/model.h"
#include "passes/passes.h"
#include "verify/verify.h"

namespace pdopt {

class Session;

struct Request {
  InputFiles files;
  std::string entry;  // The model's own file. Empty: find it.
  ReadOptions read;
  Attributes recipe_changes;
  std::vector<Tensor> samples;  // Each has rank 1 if its file had no shape.

  std::string format = "paddlejs";  // Of the output.
  std::set<std::string, std::less<>> disabled_passes;
  std::set<std::string, std::less<>> allowed_ops;
  int64_t chunk_bytes = int64_t{4096} * 1024;
  bool cpu_fallback = false;
  bool for_old_runtime = false;
  bool for_wechat = false;
  std::optional<int64_t> opset;
  bool verify = false;
  bool prints_graph = false;
  bool wants_best_class = false;  // Of a session; see driver/session.h.
  Width precision = Width::kFloat;
  std::optional<double> max_error;
  std::optional<int64_t> most_answer_values;  // That the caller can print.
  std::optional<int64_t> package_bytes;       // For a mini-program: what all of its packages may hold.

  std::shared_ptr<NamePool> names;  // The pool in use. A session keeps it.
  std::span<const Pass> passes = neutral_passes();
  // `done` counts up to `total`, which is zero if the stage cannot be measured.
  std::function<void(std::string_view stage, int64_t done, int64_t total)> progress = [](auto...) {};
};

struct PassReport {
  std::string_view name;
  std::string_view description;
  PassTally tally;
};

// Each command fills in its part. If `diagnostics` holds an error there are no files, and the rest may be missing.
struct Response {
  Diagnostics diagnostics;
  OutputFiles files;
  std::optional<Summary> before;
  std::optional<Summary> after;
  std::optional<std::string> graph;
  std::optional<RawJson> recipe;
  std::vector<PassReport> passes;
  std::optional<Verification> verification;
  std::optional<PackReport> precision;
  std::shared_ptr<Session> session;
  std::optional<int64_t> class_count;  // Set if the session gives only the best class.
};

// Runs a command, and adds the problem that stopped it to those that it reported.
inline Response respond(const Request& request, Status (*command)(const Request&, Response&)) {
  Response response;
  if (const Status done = command(request, response); !done) response.diagnostics.push_back(done.problem());
  return response;
}

}  // namespace pdopt
