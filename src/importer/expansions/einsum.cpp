// Einstein sums, as transposes, sums and matrix products.
#include <algorithm>

#include "importer/expansion.h"

namespace pdopt {
namespace {

// A tensor with a letter for each of its axes.
struct Labelled {
  Expr value;
  std::string labels;

  bool has(char label) const { return labels.find(label) != std::string::npos; }

  // With the axes in this order, and one of size 1 for each label that it lacks.
  Expr arranged(std::string_view wanted) const {
    Ints order;
    Ints missing;
    for (size_t i = 0; i < wanted.size(); ++i)
      has(wanted[i]) ? order.push_back(static_cast<int64_t>(labels.find(wanted[i])))
                     : missing.push_back(static_cast<int64_t>(i));
    return value.transpose(order).unsqueeze(missing);
  }

  // Sums over the axes whose labels are not among these.
  Labelled keeping(std::string_view wanted) const {
    Ints summed;
    std::string kept;
    for (size_t i = 0; i < labels.size(); ++i) {
      wanted.find(labels[i]) == std::string_view::npos ? summed.push_back(static_cast<int64_t>(i))
                                                       : kept.push_back(labels[i]);
    }
    return {summed.empty() ? value : value.reduce(ops::reduce_sum, summed), kept};
  }
};

// The axes that "..." stands for get digits, which count from the last of them.
std::string with_digits(std::string labels, int64_t axes) {
  const size_t dots = labels.find("...");
  const auto hidden = static_cast<size_t>(std::clamp<int64_t>(axes + 3 - std::ssize(labels), 0, 9));
  return dots == std::string::npos ? labels : labels.replace(dots, 3, std::string_view("876543210").substr(9 - hidden));
}

// `needed` holds the labels that the result or later operands have.
Labelled product_of(Labelled a, Labelled b, const std::string& needed) {
  a = a.keeping(needed + b.labels);
  b = b.keeping(needed + a.labels);
  std::string batch;
  std::string summed;
  std::string rows;
  std::string columns;
  for (const char label : a.labels)
    (!b.has(label) ? rows : needed.find(label) == std::string::npos ? summed : batch) += label;
  for (const char label : b.labels) {
    if (!a.has(label)) columns += label;
  }
  const std::string all = batch + rows + columns;
  if (summed.empty()) return {a.arranged(all) * b.arranged(all), all};
  // One free axis of each is the matrices' own. The others broadcast, and a space stands for one that is not there.
  const auto last_of = [](std::string& labels) {
    const char last = labels.empty() ? ' ' : labels.back();
    labels.resize(labels.size() - (labels.empty() ? 0 : 1));
    return last;
  };
  const char row = last_of(rows);
  const char column = last_of(columns);
  const std::string outer = batch + rows + columns;
  const auto first = std::ssize(outer);
  const Expr left = a.arranged(outer + row + summed).flatten(first + 1, -1);
  const Expr right = b.arranged(outer + summed + column).flatten(first, -2);
  Labelled product{left.combine(ops::matmul_v2, right), outer + row + column};
  if (column == ' ') product.value = product.value.squeeze({first + 1});
  if (row == ' ') product.value = product.value.squeeze({first});
  std::erase(product.labels, ' ');
  return product;
}

// Without "->", the result has the labels that occur once, in order.
std::string implied_result(const std::string& all) {
  std::string result = "...";
  for (char label = 'A'; label <= 'z'; ++label) {
    if (std::ranges::count(all, label) == 1) result += label;
  }
  return result;
}

Exprs einsum(Expansion& e) {
  auto equation = e.take<std::string>("equation", "");
  std::erase(equation, ' ');
  const size_t arrow = equation.find("->");
  const std::string inputs = equation.substr(0, arrow);
  const std::vector<std::string_view> parts = words_of(inputs, ',');
  std::vector<Labelled> operands;
  int64_t hidden = 0;
  for (const Expr value : e.list("Operands")) {
    const std::string labels =
        with_digits(std::string(operands.size() < parts.size() ? parts[operands.size()] : ""), value.rank());
    e.require(std::ssize(labels) == value.rank(), "its equation does not fit its inputs");
    if (e.has_failed()) return {};
    e.require(std::ranges::all_of(labels, [&](char label) { return std::ranges::count(labels, label) == 1; }),
              "diagonals are not supported");
    hidden = std::max<int64_t>(hidden, std::ranges::count_if(labels, [](char label) { return label < 'A'; }));
    operands.push_back({value, labels});
  }
  std::string result = arrow == std::string::npos ? implied_result(inputs) : equation.substr(arrow + 2);
  result = with_digits(result, std::ssize(result) - 3 + hidden);
  Labelled total = operands.front();
  for (size_t i = 1; i < operands.size() && !e.has_failed(); ++i) {
    std::string needed = result;
    for (const Labelled& later : std::span(operands).subspan(i + 1)) needed += later.labels;
    total = product_of(total, operands[i], needed);
  }
  return {total.keeping(result).arranged(result)};
}

}  // namespace

std::span<const ExpansionDef> einsum_expansions() {
  static constexpr ExpansionDef kAll[] = {
      {"einsum", einsum},
  };
  return kAll;
}

}  // namespace pdopt
