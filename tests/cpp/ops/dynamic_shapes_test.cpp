#include "support.h"

namespace pdopt::testing {
namespace {

Value* size_of(Sketch& s, int64_t axis) { return s.slice(s.apply(ops::shape, s.x), 0, axis, axis + 1); }
Value* fixed_size(Sketch& s, double size) { return s.full({1}, size, DType::kInt32); }

Value* reshaped_by(Sketch& s, const Values& sizes) {
  std::vector<Operand> inputs{{"X", s.x}};
  for (Value* size : sizes) inputs.push_back({"ShapeTensor", size});
  return s.op(ops::reshape2, inputs);
}

}  // namespace

TEST(DynamicShapes, ASizeThatIsKeptStaysTheSameSymbol) {
  Sketch s({kUnknown, 3, kUnknown, kUnknown});
  Value* filter = s.weight(Tensor({DType::kFloat32, {4, 3, 3, 3}}));
  const Value* y =
      s.op(ops::conv2d, {{"X", s.x}, {"Filter", filter}}, {{"paddings", Ints(4, 1)}, {"strides", Ints{1, 2}}});
  EXPECT_EQ(y->shape()[2], s.x->shape()[2]);
  EXPECT_NE(y->shape()[3], s.x->shape()[3]);
  EXPECT_EQ(shape_text(y->shape()), "[?,4,?,?]");
}

TEST(DynamicShapes, SizeTensorsGoWhenZeroAndMinusOneCanStandForThem) {
  Sketch s({kUnknown, 6, kUnknown});
  EXPECT_EQ(
      s.simplified(reshaped_by(s, {size_of(s, 0), fixed_size(s, 2), fixed_size(s, 3), size_of(s, 2)})),
      "input %#0 : float32[?0,6,?1]\n%#1 = reshape2(%#0, shape=[0,2,3,-1]) : float32[?0,2,3,?1]\noutput y = %#1\n");
}

TEST(DynamicShapes, SizeTensorsStayWhenTwoUnknownSizesMove) {
  Sketch s({kUnknown, kUnknown});
  EXPECT_NE(s.simplified(reshaped_by(s, {size_of(s, 1), size_of(s, 0)})).find("ShapeTensor"), std::string::npos);
}

TEST(DynamicShapes, AFillOfAnUnknownShapeIsNotStored) {
  Sketch s({kUnknown, 2});
  EXPECT_NE(s.simplified(s.concat({s.x, s.apply(ops::fill_any_like, s.x)}, 1)).find("fill_any_like"),
            std::string::npos);
}

}  // namespace pdopt::testing
