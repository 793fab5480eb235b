#include "kernels/chain.h"

#include <algorithm>
#include <numbers>

#include "kernels/functions.h"

namespace pdopt::kernels {
namespace {

// So many values stay in the first cache from one link to the next.
constexpr Index kChainBlock = 2048;

// Runs `formula(x, y)` and the link's ending over a block. `kOperand` says how many values of y a row has.
enum class OperandKind : uint8_t { kNone, kOne, kMany };

struct Block {
  Input in;
  Input operand;
  Output out;
  Index rows;
  Index columns;
};

// A cheap formula takes several vectors in a turn, as the loop itself would otherwise cost more than it does.
template <OperandKind kOperand, Index kVectors, typename Function>
PDOPT_INLINE void for_each_value(const Block block, const Function& function) {
  for (Index row = 0; row < block.rows; ++row) {
    const float* x = block.in[row];
    const float* y = block.operand[row];
    float* out = block.out[row];
    Vector only{};
    if constexpr (kOperand == OperandKind::kOne) only = splat(*y);
    Index left = block.columns;
    const auto advance = [&](Index count) {
      x += count;
      out += count;
      if constexpr (kOperand == OperandKind::kMany) y += count;
      left -= count;
    };
    for (; left >= kVectors * kLanes; advance(kVectors * kLanes)) {
      Vector results[kVectors];
#pragma unroll
      for (Index i = 0; i < kVectors; ++i)
        results[i] = function(load(x + i * kLanes), kOperand == OperandKind::kMany ? load(y + i * kLanes) : only);
#pragma unroll
      for (Index i = 0; i < kVectors; ++i) store(out + i * kLanes, results[i]);
    }
    for (; left > 0; advance(std::min(left, kLanes)))
      store_some(out, function(load_some(x, left), kOperand == OperandKind::kMany ? load_some(y, left) : only), left);
  }
}

template <OperandKind kOperand, Index kVectors, typename Function>
PDOPT_INLINE void run_with_ending(const Link& link, const Block& block, const Function& function) {
  const Vector factor = splat(link.factor);
  const Vector bias = splat(link.bias);
  const Vector low = splat(link.bounds.low);
  const Vector high = splat(link.bounds.high);
  for_each_value<kOperand, kVectors>(block, [&](Vector x, Vector y) __attribute__((always_inline)) {
    return clamped(multiply_add(function(x, y), factor, bias), low, high);
  });
}

// `make` gives the function of one vector, with its constants inside.
template <auto make>
PDOPT_LOOP void run_cheap(const Link& link, const Block& block) {
  const auto function = make(link);
  run_with_ending<OperandKind::kNone, 4>(link, block, [&](Vector x, Vector) { return function(x); });
}

// The ending is left to a pass of its own, as few of these have one.
template <auto make>
PDOPT_LOOP void run_costly(const Link& link, const Block& block) {
  const auto function = make(link);
  for_each_value<OperandKind::kNone, 2>(
      block, [&](Vector x, Vector) __attribute__((always_inline)) { [[clang::always_inline]] return function(x); });
}

template <auto function>
PDOPT_LOOP void run_binary(const Link& link, const Block& block) {
  if (link.operand_has_columns) return run_with_ending<OperandKind::kMany, 4>(link, block, function);
  run_with_ending<OperandKind::kOne, 2>(link, block, function);
}

template <auto function>
void run_plain(const Link& link, const Block& block) {
  run_cheap<[](const Link&) { return function; }>(link, block);
}

void run_ending(const Link& link, const Block& block) {
  run_plain<[](Vector x) { return x; }>(link, block);
}

template <auto make>
void run_function(const Link& link, const Block& block) {
  run_costly<make>(link, block);
  if (link.scales() || link.bounds != Bounds{}) run_ending(link, {block.out, {}, block.out, block.rows, block.columns});
}

constexpr auto kHardSwish = [](const Link& link) {
  return [offset = splat(link.parameters[0]), zero = constant(0), top = splat(link.parameters[1])](Vector x) {
    return x * clamped(x + offset, zero, top);
  };
};

constexpr auto kLeaky = [](const Link& link) {
  return [slope = splat(link.parameters[0]), zero = constant(0)](Vector x) { return x < zero ? x * slope : x; };
};

constexpr auto kReciprocal = [](const Link&) { return [one = constant(1)](Vector x) { return one / x; }; };

constexpr auto kSigmoid = [](const Link&) {
  return [e = Exponential(), one = constant(1)](Vector x) { return e.logistic(one, x); };
};

constexpr auto kSwish = [](const Link& link) {
  return [e = Exponential(), beta = splat(link.parameters[0])](Vector x) { return e.logistic(x, x * beta); };
};

// Far below zero the last digit of erf would be multiplied by a large number, so that factor stops there too.
constexpr auto kGelu = [](const Link&) {
  constexpr float kRoot = std::numbers::sqrt2_v<float>;
  return [erf = Erf(), half = constant(0.5), inverse_root = constant(1 / kRoot),
          lowest = constant(-Erf::kFlat * kRoot)](Vector x) {
    const Vector halved = larger(x, lowest) * half;
    return multiply_add(erf(x * inverse_root), halved, halved);
  };
};

// (1 + tanh(u)) / 2 is the sigmoid of 2u.
constexpr auto kGeluByTanh = [](const Link&) {
  constexpr float kLinear = 2 * std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
  return [e = Exponential(), linear = constant(kLinear), cubic = constant(kLinear * 0.044715F)](Vector x) {
    return e.logistic(x, x * multiply_add(x * x, cubic, linear));
  };
};

// tanh(log(1 + e)) is n / (n + 2), where n = e * (e + 2).
constexpr auto kMish = [](const Link&) {
  return [exponential = Exponential(), flat = constant(20), two = constant(2)](Vector x) {
    const Vector e = exponential(smaller(x, flat));
    const Vector n = e * (e + two);
    return x * (n / (n + two));
  };
};

using LinkLoop = void (*)(const Link& link, const Block& block);

LinkLoop loop_of(Formula formula) {
  switch (formula) {
    case Formula::kIdentity:
      return run_ending;
    case Formula::kAbs:
      return run_plain<[](Vector x) { return __builtin_elementwise_abs(x); }>;
    case Formula::kErf:
      return run_function<[](const Link&) { return Erf(); }>;
    case Formula::kExp:
      return run_function<[](const Link&) { return Exponential(); }>;
    case Formula::kFloor:
      return run_plain<[](Vector x) { return __builtin_elementwise_floor(x); }>;
    case Formula::kGelu:
      return run_function<kGelu>;
    case Formula::kGeluByTanh:
      return run_function<kGeluByTanh>;
    case Formula::kHardSwish:
      return run_cheap<kHardSwish>;
    case Formula::kLeaky:
      return run_cheap<kLeaky>;
    case Formula::kMish:
      return run_function<kMish>;
    case Formula::kReciprocal:
      return run_cheap<kReciprocal>;
    case Formula::kRoundToEven:
      return run_plain<[](Vector x) { return __builtin_elementwise_rint(x); }>;
    case Formula::kSigmoid:
      return run_function<kSigmoid>;
    case Formula::kSqrt:
      return run_plain<[](Vector x) { return __builtin_elementwise_sqrt(x); }>;
    case Formula::kSquare:
      return run_plain<[](Vector x) { return x * x; }>;
    case Formula::kSwish:
      return run_function<kSwish>;
    case Formula::kTanh:
      return run_function<[](const Link&) { return Tanh(); }>;
    case Formula::kAdd:
      return run_binary<[](Vector x, Vector y) { return x + y; }>;
    case Formula::kSubtract:
      return run_binary<[](Vector x, Vector y) { return x - y; }>;
    case Formula::kSubtractFrom:
      return run_binary<[](Vector x, Vector y) { return y - x; }>;
    case Formula::kMultiply:
      return run_binary<[](Vector x, Vector y) { return x * y; }>;
    case Formula::kDivide:
      return run_binary<[](Vector x, Vector y) { return x / y; }>;
    case Formula::kDivideInto:
      return run_binary<[](Vector x, Vector y) { return y / x; }>;
    case Formula::kLarger:
      return run_binary<[](Vector x, Vector y) { return larger(x, y); }>;
    case Formula::kSmaller:
      return run_binary<[](Vector x, Vector y) { return smaller(x, y); }>;
    case Formula::kPrelu:
      return run_binary<[](Vector x, Vector y) { return x < 0 ? x * y : x; }>;
  }
  __builtin_unreachable();
}

// Rows that follow each other without a gap are one long row, which has fewer leftovers.
Block with_rows_joined(const Link& link, const Block& block) {
  const bool has_one_value = !link.operand_has_columns && block.operand.stride == 0;
  const bool operand_follows = !takes_operand(link.formula) || has_one_value ||
                               (link.operand_has_columns && block.operand.stride == block.columns);
  if (!operand_follows || block.in.stride != block.columns || block.out.stride != block.columns) return block;
  return {block.in, block.operand, block.out, 1, block.rows * block.columns};
}

void apply_to_block(Chain chain, Input in, Output out, const Region& part) {
  for (const Link& link : chain) {
    Block block{in.from(part.first_row, part.first_column),
                {},
                out.from(part.first_row, part.first_column),
                part.rows,
                part.columns};
    if (takes_operand(link.formula))
      block.operand = link.operand.from(part.first_row, link.operand_has_columns ? part.first_column : 0);
    loop_of(link.formula)(link, with_rows_joined(link, block));
    in = out;
  }
}

}  // namespace

void apply_chain(Chain chain, Input in, Output out, const Region& region) {
  if (chain.empty() || region.columns == 0) return;
  const Index columns = std::min(region.columns, kChainBlock);
  const Index rows = kChainBlock / columns;
  for (Index row = 0; row < region.rows; row += rows) {
    for (Index column = 0; column < region.columns; column += columns) {
      apply_to_block(chain, in, out,
                     {region.first_row + row, std::min(rows, region.rows - row), region.first_column + column,
                      std::min(columns, region.columns - column)});
    }
  }
}

void exponentiate(std::span<float> values) {
  const Link link{Formula::kExp};
  apply_chain({&link, 1}, {values.data()}, {values.data()}, {0, 1, 0, std::ssize(values)});
}

}  // namespace pdopt::kernels
