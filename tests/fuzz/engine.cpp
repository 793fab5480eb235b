// The input chooses a graph, on which the engine has to agree with the evaluator.
#include "engine/random_graph.h"
#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  pdopt::NamePool names;
  const pdopt::NamePool::Use use(names);
  const std::string mismatch = pdopt::testing::try_random_graph(pdopt::fuzz::text_of(data, size));
  if (!mismatch.empty()) pdopt::internal_error(mismatch);
  return 0;
}
