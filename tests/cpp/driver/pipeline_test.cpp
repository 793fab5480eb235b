#include "driver/pipeline.h"
#include "support.h"

namespace pdopt::testing {
namespace {

bool spoil_hard_swish(Rewriter& rewriter, Op& op) {
  return op.type == ops::hard_swish && rewriter.replace(op, rewriter.apply(ops::relu, op.input()));
}

}  // namespace

TEST(Pipeline, OptimizesAndVerifiesTheExample) {
  Request request = example_request();
  request.verify = true;
  const Response response = optimize(request);
  ASSERT_FALSE(has_errors(response.diagnostics));
  EXPECT_EQ(response.after->op_counts, (std::map<std::string, int64_t>{{"conv2d", 2}, {"pool2d", 1}, {"fc", 1}}));
  EXPECT_LT(response.verification->difference, 1e-5);
  EXPECT_FALSE(has_errors(check({.files = as_input(response.files)}).diagnostics));
}

TEST(Pipeline, VerifyNamesTheTensorAndThePassOfAWrongRewrite) {
  std::vector<Pass> passes(neutral_passes().begin(), neutral_passes().end());
  passes.push_back({"spoil-hard-swish", "Wrong on purpose.", spoil_hard_swish});
  Request request = example_request();
  request.verify = true;
  request.passes = passes;
  const Response response = optimize(request);
  ASSERT_TRUE(has_errors(response.diagnostics));
  const Diagnostic& mismatch = response.diagnostics.back();
  EXPECT_EQ(mismatch.id.text(), "verify-mismatch");
  EXPECT_EQ(mismatch.tensor, "hard_swish_5");
  EXPECT_TRUE(mismatch.message.ends_with("the pass spoil-hard-swish")) << mismatch.message;
  EXPECT_TRUE(response.files.empty());
}

}  // namespace pdopt::testing
