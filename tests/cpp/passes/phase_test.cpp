#include <algorithm>

#include "support.h"

namespace pdopt::testing {

TEST(Phases, OneThatNeverSettlesIsStoppedAndReported) {
  std::vector<Pass> passes(neutral_passes().begin(), neutral_passes().end());
  // It puts an idle op after the first op of the model, which the next sweep takes out again.
  passes.push_back({"add-assign", "Restless on purpose.", [](Rewriter& rewriter, Op& op) {
                      if (op.input() != rewriter.graph().inputs().front()) return false;
                      const Use use = op.result()->uses.front();
                      if (use.op->type == ops::assign) return false;
                      rewriter.graph().set_operand(use.op, use.operand, rewriter.apply(ops::assign, op.result()));
                      return true;
                    }});
  Request request = example_request();
  request.passes = passes;
  const Response response = optimize(request);
  EXPECT_FALSE(has_errors(response.diagnostics));
  EXPECT_EQ(std::ranges::count(response.diagnostics, DiagnosticId("not-settled"), &Diagnostic::id), 1);
  EXPECT_EQ(std::ranges::count(optimize(example_request()).diagnostics, DiagnosticId("not-settled"), &Diagnostic::id),
            0);
}

}  // namespace pdopt::testing
