// conv -> sigmoid -> scale  ->  one shader
//
// An activation runs inside the op before it when nothing else reads that op's result, and the shader can take it.
#include "paddlejs/lower/lowerings.h"
#include "paddlejs/runtime/abilities.h"
#include "paddlejs/runtime/activation_chain.h"
#include "paddlejs/write/spell_op.h"

namespace pdopt::paddlejs {

void fuse_activations(Rewriter& rewriter, Runtime runtime) {
  if (rewriter.is_disabled(kFuseActivations.name)) return;
  for (const Op* host : rewriter.graph().sorted_ops()) {
    if (host->fused || !has_spelling(host->type) || host->results.size() != 1 || is_free_reshape(*host)) continue;
    ActivationChain chain(*host, runtime);
    for (const Value* result = host->result(); result->uses.size() == 1;) {
      Op& next = *result->uses.front().op;
      if (!next.unknown_attrs.empty() || !chain.try_append(next)) break;
      rewriter.fuse(kFuseActivations.name, next, *host);
      result = next.result();
    }
  }
}

}  // namespace pdopt::paddlejs
