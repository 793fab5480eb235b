#include "driver/session.h"

#include "support.h"

namespace pdopt::testing {
namespace {

std::shared_ptr<Session> open_example() { return serve(R"({"command":"openEvaluator"})", example_request()).session; }

Tensor answer_of(Session& session, float value) {
  Tensor input({DType::kFloat32, {1, 3, 16, 16}}, session.input(0, {1, 3, 16, 16}));
  std::ranges::fill(input.mutable_floats(), value);
  EXPECT_EQ(session.run(), "");
  return session.output(0);
}

}  // namespace

TEST(Session, SeveralLiveSideBySideAndOutliveOtherCalls) {
  std::shared_ptr<Session> first = open_example();
  const std::shared_ptr<Session> second = open_example();
  const Tensor answer = answer_of(*first, 1);
  EXPECT_FALSE(answer_of(*second, -1) == answer);
  EXPECT_FALSE(serve(R"({"command":"optimize"})", example_request()).files.empty());
  first.reset();
  EXPECT_TRUE(answer_of(*second, 1) == answer);

  // Its names are still its own.
  second->input(0, {1, 3});
  EXPECT_NE(second->run().find(R"(the input \"image\")"), std::string::npos);
}

}  // namespace pdopt::testing
