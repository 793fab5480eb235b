// Measures how far other values for its weights move a model's answers.
#pragma once

#include <functional>
#include <set>

#include "ir/model.h"
#include "ops/evaluator.h"
#include "ops/layers.h"
#include "packing/weight_use.h"

namespace pdopt {

// Layers are watched because an output may hide what happens inside:
// a detector answers zero to most inputs, whatever its weights.
struct Errors {
  double output = 0;       // The largest difference in any output, relative to that output's largest value.
  double layer = 0;        // The largest root-mean-square difference in any layer, relative to that layer's own.
  double harm = 0;         // For ranking. Squared, so that the harm of several changes is about the sum of each one's.
  double first_layer = 0;  // `layer` on the first input alone.
  size_t worst_input = 0;  // The one that gave `output`.
};

// Whether errors are bad enough that further inputs need not be tried.
using Settles = std::function<bool(const Errors&)>;

// The weights whose layers compute in int8.
using Int8ByName = ByName<std::optional<Int8Weight>>;

// Gives at least one set of values for the graph's inputs.
using InputMaker = std::function<Result<std::vector<std::vector<Tensor>>>(const Graph& graph)>;

// Reads the written model back, with these values for its weights. A reader may reshape or transpose a weight, so the
// graph is read anew for each set of them.
using ReadBack = std::function<Result<Model>(const std::vector<Tensor>& weights)>;

// The op that computes an output's values, before any that only rearrange or scale them. Null if there is none.
const Op* source_of_output(const Op* fetch);

// The outputs, except that a class number or a list of boxes jumps at the slightest change, so what it is chosen from
// stands in for it.
std::set<const Value*> measured_outputs(const Graph& graph);

class ErrorMeter {
 public:
  static Result<ErrorMeter> of(ReadBack read_back, const std::vector<Tensor>& exact_weights,
                               const InputMaker& make_inputs, std::function<void(int64_t evaluations)> progress);

  // The worst errors over all inputs.
  Result<Errors> measure(const std::vector<Tensor>& weights, const Settles& settles_it, const Int8ByName& int8 = {});

  // As seen with the exact weights, on the first input.
  WeightUse use_of(Name weight, const Shape& shape) const;
  // How many multiplications its layers do. Zero unless all that read it would gain from int8.
  double int8_work(Name weight, const Shape& shape) const;
  // About how many multiplications one evaluation takes.
  double work() const { return exact_.front().work; }
  // The first op that could not be evaluated, or an output of nothing but NaN; and whether a result is missing.
  const std::optional<Diagnostic>& gap() const { return exact_.front().gap; }
  bool is_unseen(Name result) const { return exact_.front().unseen.get(result) != 0; }

 private:
  struct Readings {
    std::vector<std::vector<float>> layers;  // Some of the values of each.
    std::vector<Tensor> outputs;
    double work = 0;
    std::optional<Diagnostic> gap;
    ByName<uint8_t> unseen;
  };

  Result<Readings> take_readings(const Graph& graph, size_t input, const EvaluationObserver& observer,
                                 const Int8ByName& int8 = {});
  void note_uses(const Value& value, const Tensor& tensor);

  ReadBack read_back_;
  std::vector<std::vector<Tensor>> inputs_;
  std::vector<Readings> exact_;  // For each of them.
  ByName<std::optional<WeightUse>> uses_;
  ByName<std::pair<Shape, double>> int8_work_;
  std::function<void(int64_t evaluations)> progress_;
  int64_t evaluations_ = 0;
};

}  // namespace pdopt
