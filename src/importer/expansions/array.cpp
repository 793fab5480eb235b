// Tensor arrays, which loops collect their results in. The graph keeps an array as one tensor, with the elements along
// its first axis, so they must all have one shape. A new array is an empty list, whose type its first element decides.
#include <algorithm>

#include "importer/expansion.h"
#include "ops/inference.h"

namespace pdopt {
namespace {

Exprs write_element(Expansion& e) {
  const Expr element = e.in().unsqueeze({0});
  const Expr position = e.ints({e.in("I")});
  const Expr array = e.in("Array");
  if (array.dim(0) == 0) {
    const std::optional<Tensor> known = known_values(position.value());
    e.require(!known || known->uniform_value() == 0, "it leaves a gap in a tensor array");
    return {element};
  }
  // An array that is still empty takes the sizes of the element. Otherwise they must agree, or joining them fails.
  const Expr sizes = choose(is_equal(array.size(0), 0), e.in().sizes(), array.sizes(1, array.rank()));
  const Expr old = array.dim(0) > 0 || is_static(e.in().value()->shape()) ? array : array.reshape({0, sizes});
  return {join({old.slice(0, 0, position), element, old.slice(0, position + 1, kToLast)}, 0)};
}

// The second result is each element's size along the axis.
Exprs join_elements(Expansion& e) {
  const Expr array = e.in();
  const bool stacks = e.take("use_stack", false);
  const auto listed = e.take<int64_t>("axis", 0);
  const int64_t axis = array.axis(listed < 0 && !stacks ? listed - 1 : listed);
  Ints order = iota(array.rank());
  if (!e.has_failed()) std::rotate(order.begin(), order.begin() + 1, order.begin() + axis + 1);
  const Expr stacked = array.transpose(order);
  const Expr size = axis + 1 < array.rank() ? array.size(axis + 1) : e.ints({1});
  return {stacks ? stacked : stacked.flatten(axis, axis + 1), size.expand({array.size(0)}).cast(DType::kInt32)};
}

}  // namespace

std::span<const ExpansionDef> array_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"create_array", [](Expansion& e) -> Exprs { return {e.floats({})}; }, "dtype"},
      {"lod_array_length", [](Expansion& e) -> Exprs { return {e.in().size(0)}; }},
      {"read_from_array", [](Expansion& e) -> Exprs { return {e.in().gather(0, e.in("I").reshape({}))}; }},
      {"tensor_array_to_tensor", join_elements, "", "Out OutIndex"},
      {"write_to_array", write_element},
  };
  return kAll;
}

}  // namespace pdopt
