// The runtime's split finds the offsets of two parts, or of equal ones; its concat takes four inputs.
#include <algorithm>

#include "ops/geometry.h"
#include "paddlejs/lower/lowerings.h"

namespace pdopt::paddlejs {
namespace {

bool lower_split(Rewriter& rewriter, Op& op) {
  const int64_t axis = from_front(op.attrs[attr::axis], 4);
  const auto size_of = [&](const Value* part) { return part->shape()[axis]; };
  // Part i is read from i times the first part's size, so the last part can have any size.
  const bool is_even = std::all_of(op.results.begin(), op.results.end() - 1,
                                   [&](const Value* part) { return size_of(part) == size_of(op.result()); });
  const bool all_used = std::ranges::none_of(op.results, [](const Value* part) { return part->uses.empty(); });
  if (is_even && all_used && op.results.size() > 1) return false;
  Values parts;
  int64_t start = 0;
  for (const Value* part : op.results) {
    parts.push_back(part->uses.empty() ? nullptr : rewriter.slice(op.input(), axis, start, start + size_of(part)));
    start += size_of(part);
  }
  return rewriter.replace(op, parts);
}

bool lower_concat(Rewriter& rewriter, Op& op) {
  constexpr ptrdiff_t kMostInputs = 4;
  const int64_t axis = op.attrs[attr::axis];
  Values parts = op.input_list();
  if (std::ssize(parts) <= kMostInputs) return false;
  // Level by level, joining no more than it takes to leave four: that copies the fewest values.
  while (std::ssize(parts) > kMostInputs) {
    Values joined;
    for (auto next = parts.begin(); next != parts.end();) {
      const ptrdiff_t left = parts.end() - next;
      const ptrdiff_t surplus = std::ssize(joined) + left - kMostInputs;
      const ptrdiff_t count = std::clamp<ptrdiff_t>(surplus + 1, 1, std::min(left, kMostInputs));
      joined.push_back(rewriter.concat({next, next + count}, axis));
      next += count;
    }
    parts = std::move(joined);
  }
  return rewriter.replace(op, rewriter.concat(parts, axis));
}

}  // namespace

bool lower_slices(Rewriter& rewriter, Op& op) {
  if (op.type == ops::split) return lower_split(rewriter, op);
  return op.type == ops::concat && lower_concat(rewriter, op);
}

}  // namespace pdopt::paddlejs
