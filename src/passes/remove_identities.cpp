// assign(x)  ->  x
//
// And so for every op that has a form in which it does nothing: a cast to the same type, a concat of one tensor, a
// slice of everything, a resize to the same size. Reshapes and scales have passes of their own.
#include <algorithm>

#include "passes/matching.h"
#include "passes/passes.h"

namespace pdopt {
namespace {

bool all_are(const Ints& numbers, int64_t value) { return std::ranges::count(numbers, value) == std::ssize(numbers); }

// Given that the result has the type and shape of X.
bool does_nothing(const Op& op) {
  if (has_trait(&op, Trait::kIdleIfSameType)) return true;
  if (op.type == ops::concat) return op.input_list().size() == 1;
  if (op.type == ops::split) return op.results.size() == 1;
  if (op.type == ops::slice)
    return all_are(op.attrs[attr::strides], 1) && !op.input("StridesTensor") && !op.input("StridesTensorList");
  if (op.type == ops::pad) return all_are(op.attrs[attr::paddings], 0);
  if (op.type == ops::pow) return op.attrs[attr::factor] == 1 && !has_attribute_operands(op);
  return op.type == ops::relu && producer_of(op.input(), ops::relu) != nullptr;
}

}  // namespace

bool remove_identities(Rewriter& rewriter, Op& op) {
  Value* x = op.input();
  return x && x->type == op.result()->type && does_nothing(op) && rewriter.replace(op, x);
}

}  // namespace pdopt
