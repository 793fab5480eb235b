// Writing an op of a file as a formula over the graph's own ops: `x.apply(ops::exp) - 1`.
//
// The operands come from a file, so any step may turn out to be invalid. The first problem is kept and all later steps
// do nothing, which lets a formula be written without a check on every line. Steps on constants are computed at once.
#pragma once

#include "ops/builder.h"

namespace pdopt {

class Formula;
struct Term;
using Terms = std::vector<Term>;

// The end of a slice that goes on to the last value, forwards or backwards.
inline constexpr int64_t kToLast = INT32_MAX;
inline constexpr int64_t kToFirst = INT32_MIN;

// A value within a formula. A size is an int64 list of one number, which is a constant wherever the size is fixed.
class Expr {
 public:
  Expr(Formula& formula, Value* value) : formula_(&formula), value_(value) {}

  Formula& formula() const { return *formula_; }
  Value* value() const { return value_; }
  int64_t rank() const { return value_->rank(); }
  DType dtype() const { return value_->dtype(); }
  // The axis counted from the front.
  int64_t axis(int64_t counted) const;
  // A number or a symbol.
  int64_t dim(int64_t counted) const;
  Expr size(int64_t counted) const;
  // Of the axes [begin, end), or of all.
  Expr sizes(int64_t begin, int64_t end) const;
  Expr sizes() const { return sizes(0, rank()); }
  Expr count() const;

  Expr apply(OpType type, Attributes attrs = {}) const;
  Expr combine(OpType type, const Term& other) const;
  Expr cast(DType to) const;
  Expr reduce(OpType type, const Ints& axes, bool keep_dims = false) const;

  // Each term is a size or a list of sizes. As in Paddle, 0 keeps a size and -1 takes what is left.
  Expr reshape(const Terms& shape) const;
  Expr expand(const Terms& shape) const;
  Expr flatten(int64_t first = 0, int64_t last = -1) const;
  Expr squeeze(const Ints& axes) const;
  // The axes are inserted one after another.
  Expr unsqueeze(const Ints& axes) const;
  Expr transpose(const Ints& order) const;
  Expr slice(int64_t along, const Term& start, const Term& end) const;
  // One position, without the axis.
  Expr at(int64_t along, int64_t position) const;
  Expr gather(int64_t along, Expr positions) const;

 private:
  Formula* formula_;
  Value* value_;
};
using Exprs = std::vector<Expr>;

// An Expr, or a number that takes the element type of whatever it is combined with.
struct Term {
  Term(Expr value) : expr(value) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  Term(Number value) : number(static_cast<double>(value)) {}

  std::optional<Expr> expr;
  double number = 0;
};

// One of the two is an Expr. Integer division truncates.
Expr operator+(const Term& a, const Term& b);
Expr operator-(const Term& a, const Term& b);
Expr operator*(const Term& a, const Term& b);
Expr operator/(const Term& a, const Term& b);
Expr operator<(const Term& a, const Term& b);
Expr operator<=(const Term& a, const Term& b);
Expr operator&(const Term& a, const Term& b);
Expr is_equal(const Term& a, const Term& b);
Expr least(const Term& a, const Term& b);
Expr greatest(const Term& a, const Term& b);
// A number takes the element type of the other choice.
Expr choose(Expr condition, const Term& if_true, const Term& if_false);
Expr join(const Exprs& parts, int64_t axis);
// 0, 1, ..., count - 1.
Expr count_up(Expr count);

class Formula {
 public:
  explicit Formula(Builder& builder) : builder_(builder) {}

  // Gives at least `results` values, even after a problem.
  Exprs add(OpSpec spec, size_t results = 1);
  Expr op(OpType type, std::vector<Operand> inputs, Attributes attrs = {});

  Expr of(Value* value) { return {*this, value}; }
  Expr constant(const Tensor& values);
  Expr scalar(double value, DType dtype);
  Expr floats(const Floats& values);
  // The terms joined into one int64 list.
  Expr ints(const Terms& terms);

  // Keeps the problem unless there is one already. Gives a value that means nothing, for the formula to go on with.
  Expr fail(const Diagnostic& problem);
  Expr fail(std::string_view why);
  // Fails unless `holds`, and says whether all has gone well so far.
  bool require(bool holds, std::string_view why);
  bool has_failed() const { return problem_.has_value(); }

  // Gives the results or the first problem, and frees the constants that were only steps on the way.
  Result<Values> finish(const Exprs& results);

 private:
  Builder& builder_;
  Values constants_;
  std::optional<Diagnostic> problem_;
};

}  // namespace pdopt
