// reshape(expand(weight))  ->  weight
//
// The runtime would compute these when it creates the session, so storing them costs no memory, only a little download.
#include <algorithm>

#include "onnx/passes/passes.h"
#include "passes/passes.h"

namespace pdopt::onnx {

bool store_constants(Rewriter& rewriter, Op& op) {
  constexpr int64_t kMostBytes = 64 << 10;
  const auto is_small = [](const Value* result) {
    return is_static(result->shape()) && byte_size(result->type) <= kMostBytes;
  };
  // Quantized weights are to stay a quarter of the size.
  return op.type != ops::from_int8 && std::ranges::all_of(op.results, is_small) &&
         fold_constants_at_any_size(rewriter, op);
}

}  // namespace pdopt::onnx
