// Ops on several inputs that broadcast as in NumPy. The importer turns Paddle's `axis` into a reshape.
#include <algorithm>
#include <cmath>

#include "ops/copying.h"
#include "ops/family.h"
#include "ops/geometry.h"
#include "ops/vectorized/arithmetic.h"

namespace pdopt {
namespace {

Result<Shape> common_shape(const Call& call) {
  Shape shape;
  for (const Call::Argument& argument : call.arguments) {
    const std::optional<Shape> joined = broadcast_shapes(shape, argument.type->shape);
    if (!joined) {
      return invalid(
          cat("the shapes ", shape_text(shape), " and ", shape_text(argument.type->shape), " do not broadcast"));
    }
    shape = *joined;
  }
  return shape;
}

// Paddle wants equal types, but a Paddle.js file stores even sizes as float32.
DType common_dtype(const Call& call) { return std::max(call.type("X").dtype, call.type("Y").dtype); }

Result<Types> arithmetic_rule(const Call& call) { return Types{{common_dtype(call), TRY(common_shape(call))}}; }
Result<Types> comparison_rule(const Call& call) { return Types{{DType::kBool, TRY(common_shape(call))}}; }

Result<Types> bitwise_rule(const Call& call) {
  return is_float(common_dtype(call)) ? invalid("it needs integers") : arithmetic_rule(call);
}

template <typename T>
T wrapped(uint64_t bits) {
  return static_cast<T>(bits);
}

// `real` computes on floats and doubles, `whole` on int64.
template <auto real, auto whole = real>
Status combine(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  const bool are_floats = call.type("X").dtype == DType::kFloat32 && call.type("Y").dtype == DType::kFloat32;
  if (are_floats && combine_floats(call.op_type, call.tensor("X"), call.tensor("Y"), out)) return kOk;
  const Tensor x = broadcast_to(call.tensor("X").cast(common_dtype(call)), out.shape());
  const Tensor y = broadcast_to(call.tensor("Y").cast(common_dtype(call)), out.shape());
  if (out.dtype() == DType::kFloat32) {
    std::ranges::transform(x.floats(), y.floats(), out.mutable_floats().begin(),
                           [](float a, float b) { return static_cast<float>(real(a, b)); });
  } else if (is_float(x.dtype())) {
    for (int64_t i = 0; i < out.size(); ++i) out.set(i, real(x.at(i), y.at(i)));
  } else {
    for (int64_t i = 0; i < out.size(); ++i) out.set_int(i, whole(x.int_at(i), y.int_at(i)));
  }
  return kOk;
}

template <auto real, auto whole>
Status divide(const Call& call, std::span<Tensor> results) {
  if (!is_float(results[0].dtype()) && std::ranges::count(call.tensor("Y").to_ints(), 0) > 0) {
    return invalid("it divides an integer by zero");
  }
  return combine<real, whole>(call, results);
}

// Through unsigned numbers, which wrap where signed ones would be undefined.
int64_t whole_sum(int64_t a, int64_t b) { return wrapped<int64_t>(wrapped<uint64_t>(a) + b); }
int64_t whole_difference(int64_t a, int64_t b) { return wrapped<int64_t>(wrapped<uint64_t>(a) - b); }
int64_t whole_product(int64_t a, int64_t b) { return wrapped<int64_t>(wrapped<uint64_t>(a) * b); }
int64_t whole_quotient(int64_t a, int64_t b) { return b == -1 ? whole_difference(0, a) : a / b; }
int64_t whole_remainder(int64_t a, int64_t b) {
  const int64_t rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}
int64_t whole_floor_quotient(int64_t a, int64_t b) {
  return whole_quotient(whole_difference(a, whole_remainder(a, b)), b);
}
int64_t whole_prelu(int64_t a, int64_t b) { return a < 0 ? whole_product(a, b) : a; }
int64_t whole_power(int64_t a, int64_t b) { return to_int(std::round(std::pow(a, b))); }

double real_remainder(double a, double b) {
  const double rest = std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

Status where(const Call& call, std::span<Tensor> results) {
  Tensor& out = results[0];
  const Tensor condition = broadcast_to(call.tensor("Condition"), out.shape());
  const Tensor x = broadcast_to(call.tensor("X").cast(out.dtype()), out.shape());
  const Tensor y = broadcast_to(call.tensor("Y").cast(out.dtype()), out.shape());
  const size_t width = element_size(out.dtype());
  for (int64_t i = 0; i < out.size(); ++i) {
    std::memcpy(out.mutable_bytes() + i * width, (condition.at(i) != 0 ? x : y).bytes().data() + i * width, width);
  }
  return kOk;
}

}  // namespace

void add_elementwise_ops(OpTable& table) {
  constexpr Trait kTraits = Trait::kBroadcasts | Trait::kFreeOfSizes;
  const auto arithmetic = [&](OpType type, Kernel kernel, Trait more = Trait::kNone) {
    table.define(type, kTraits | Trait::kKeepsSizes | more, "X Y", {}, arithmetic_rule, kernel)
        .ignoring("Scale_x Scale_y Scale_out x_data_format y_data_format");
  };
  arithmetic(ops::elementwise_add, combine<[](auto a, auto b) { return a + b; }, whole_sum>);
  arithmetic(ops::elementwise_sub, combine<[](auto a, auto b) { return a - b; }, whole_difference>);
  arithmetic(ops::elementwise_mul, combine<[](auto a, auto b) { return a * b; }, whole_product>);
  arithmetic(ops::elementwise_div, divide<[](auto a, auto b) { return a / b; }, whole_quotient>);
  arithmetic(ops::elementwise_floordiv, divide<[](auto a, auto b) { return std::floor(a / b); }, whole_floor_quotient>,
             Trait::kJumps);
  arithmetic(ops::elementwise_mod, divide<real_remainder, whole_remainder>, Trait::kJumps);
  arithmetic(ops::elementwise_pow, combine<[](double a, double b) { return std::pow(a, b); }, whole_power>);
  arithmetic(ops::elementwise_min, combine<[](auto a, auto b) { return std::min(a, b); }>);
  arithmetic(ops::elementwise_max, combine<[](auto a, auto b) { return std::max(a, b); }>);
  // The importer puts Alpha in Y, shaped to broadcast.
  table.define(ops::prelu, kTraits, "X Y", {}, arithmetic_rule,
               combine<[](auto a, auto b) { return a < 0 ? a * b : a; }, whole_prelu>);

  const auto bitwise = [&](OpType type, Kernel kernel) {
    table.define(type, kTraits | Trait::kJumps, "X Y", {}, bitwise_rule, kernel);
  };
  bitwise(ops::bitwise_and, combine<[](int64_t a, int64_t b) { return a & b; }>);
  bitwise(ops::bitwise_or, combine<[](int64_t a, int64_t b) { return a | b; }>);
  bitwise(ops::bitwise_xor, combine<[](int64_t a, int64_t b) { return a ^ b; }>);

  const auto comparison = [&](OpType type, Kernel kernel) {
    table.define(type, kTraits | Trait::kJumps, "X Y", {}, comparison_rule, kernel).ignoring("force_cpu");
  };
  comparison(ops::equal, combine<[](auto a, auto b) { return a == b; }>);
  comparison(ops::not_equal, combine<[](auto a, auto b) { return a != b; }>);
  comparison(ops::less_than, combine<[](auto a, auto b) { return a < b; }>);
  comparison(ops::less_equal, combine<[](auto a, auto b) { return a <= b; }>);
  comparison(ops::greater_than, combine<[](auto a, auto b) { return a > b; }>);
  comparison(ops::greater_equal, combine<[](auto a, auto b) { return a >= b; }>);
  comparison(ops::logical_and, combine<[](auto a, auto b) { return a != 0 && b != 0; }>);
  comparison(ops::logical_or, combine<[](auto a, auto b) { return a != 0 || b != 0; }>);

  table.define(ops::where, kTraits, "Condition X Y", {}, arithmetic_rule, where);
}

}  // namespace pdopt
