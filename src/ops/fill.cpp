// Ops that make a tensor from nothing but sizes and attributes.
#include <algorithm>
#include <cmath>

#include "ops/family.h"

namespace pdopt {
namespace {

Result<Types> filled_type(const Call& call, const Shape& shape) {
  if (std::ranges::any_of(shape, [](int64_t dim) { return dim < 0 && !is_symbol(dim); })) {
    return invalid(cat("its shape cannot be ", shape));
  }
  return Types{{TRY(checked_dtype(call.attrs[attr::dtype])), shape}};
}

Result<Types> fill_rule(const Call& call) { return filled_type(call, call.attrs[attr::shape]); }

Result<Types> fill_like_rule(const Call& call) {
  return call.attrs[attr::dtype] < 0 ? same_as_input(call) : filled_type(call, call.shape());
}

Result<Types> fill_batch_rule(const Call& call) {
  const Shape& shape = call.attrs[attr::shape];
  const int64_t from = TRY(checked_axis(call.attrs[attr::input_dim_idx], rank(call.shape())));
  const int64_t to = TRY(checked_axis(call.attrs[attr::output_dim_idx], rank(shape)));
  return filled_type(call, with_dim(shape, to, call.shape()[from]));
}

Status fill(const Call& call, std::span<Tensor> results) {
  results[0] = Tensor::filled(results[0].type(), call.attrs[attr::value]);
  return kOk;
}

Result<Types> shape_rule(const Call& call) { return filled_type(call, {rank(call.shape())}); }

Status shape_of(const Call& call, std::span<Tensor> results) {
  results[0] = Tensor::of_ints(call.shape()).cast(results[0].dtype());
  return kOk;
}

// Paddle counts and steps in the type of the result, so a float32 range may have a value more or less than on paper.
double in_precision(DType dtype, double number) {
  return dtype == DType::kFloat32 ? static_cast<float>(number) : number;
}

Result<Types> range_rule(const Call& call) {
  const DType dtype = TRY(checked_dtype(call.attrs[attr::dtype]));
  const auto rounded = [&](double number) { return in_precision(dtype, number); };
  const double step = rounded(call.attrs[attr::step]);
  if (step == 0) return invalid("its step is zero");
  const double count =
      std::ceil(rounded(rounded(rounded(call.attrs[attr::end]) - rounded(call.attrs[attr::start])) / step));
  return Types{{dtype, {std::isnan(count) ? kUnknown : to_int(std::max(count, 0.0))}}};
}

Status range(const Call& call, std::span<Tensor> results) {
  const DType dtype = results[0].dtype();
  const double step = in_precision(dtype, call.attrs[attr::step]);
  double value = call.attrs[attr::start];
  for (int64_t i = 0; i < results[0].size(); ++i, value += step) results[0].set(i, value = in_precision(dtype, value));
  return kOk;
}

// For noise: from 0 to 1, or normally distributed.
Status no_answer(const Call& /*call*/, std::span<Tensor> /*results*/) {
  return error("cannot-evaluate", "its values are random");
}

}  // namespace

void add_fill_ops(OpTable& table) {
  constexpr Trait kFill = Trait::kFills | Trait::kReadsOnlyShapes;
  constexpr Word kPlace = "force_cpu place_type";
  const Attributes::Entry value{attr::value, 0.0};
  const Attributes::Entry shape{attr::shape, Ints{}};
  const Attributes::Entry dtype{attr::dtype, 5};
  table.define(ops::fill_constant, kFill, "", {shape, value, dtype}, fill_rule, fill)
      .with_operands({{"ShapeTensorList", attr::shape}, {"ShapeTensor", attr::shape}, {"ValueTensor", attr::value}})
      .ignoring(kPlace);
  table.define(ops::fill_any_like, kFill, "X", {value, {attr::dtype, -1}}, fill_like_rule, fill)
      .with_operands({{"ValueTensor", attr::value}});
  table
      .define(ops::fill_constant_batch_size_like, kFill, "X",
              {shape, value, dtype, {attr::input_dim_idx, 0}, {attr::output_dim_idx, 0}}, fill_batch_rule, fill)
      .ignoring(kPlace);
  table.define(ops::random, Trait::kIsRandom, "", {shape, dtype, {attr::mode, "uniform"}}, fill_rule, no_answer)
      .with_operands({{"Shape", attr::shape}});
  table.define(ops::shape, Trait::kReadsOnlyShapes, "X", {{attr::dtype, 2}}, shape_rule, shape_of);
  table
      .define(ops::range, Trait::kNone, "", {{attr::start, 0.0}, {attr::end, 0.0}, {attr::step, 1.0}, dtype},
              range_rule, range)
      .with_operands({{"Start", attr::start}, {"End", attr::end}, {"Step", attr::step}});
}

}  // namespace pdopt
