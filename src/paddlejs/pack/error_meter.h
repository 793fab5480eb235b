// Measures how far other values for its weights move a model's answers.
#pragma once

#include <functional>

#include "ir/model.h"
#include "ops/evaluator.h"
#include "paddlejs/format/document.h"
#include "paddlejs/pack/weight_use.h"

namespace pdopt::paddlejs {

// Layers are watched because an output may hide what happens inside:
// a detector answers zero to most inputs, whatever its weights.
struct Errors {
  double output = 0;  // The largest difference in any output, relative to that output's largest value.
  double layer = 0;   // The largest root-mean-square difference in any layer, relative to that layer's own.
  double harm = 0;    // For ranking. Squared, so that the harm of several changes is about the sum of each one's.
};

using InputMaker = std::function<Result<std::vector<Tensor>>(const Graph& graph)>;

class ErrorMeter {
 public:
  // `model` holds the exact weights.
  static Result<ErrorMeter> of(Document model, const InputMaker& make_inputs, std::function<void()> on_evaluation);

  // `weights` has a tensor for each persistable var, in order.
  Result<Errors> measure(const std::vector<Tensor>& weights);

  // As seen with the exact weights.
  WeightUse use_of(const Var& weight) const;
  // About how many multiplications one measurement takes.
  double work() const { return exact_.work; }
  // The first op that could not be evaluated, and whether a result is therefore missing.
  const std::optional<Diagnostic>& gap() const { return exact_.gap; }
  bool is_unseen(Name result) const { return exact_.unseen.get(result) != 0; }

 private:
  struct Readings {
    std::vector<std::vector<float>> layers;  // Some of the values of each.
    std::vector<Tensor> outputs;
    double work = 0;
    std::optional<Diagnostic> gap;
    ByName<uint8_t> unseen;
  };

  Result<Model> read_back() const;
  Result<Readings> take_readings(const Graph& graph, const EvaluationObserver& observer = {}) const;
  void note_uses(const Value& value, const Tensor& tensor);

  Document model_;
  Bytes json_;
  std::vector<Tensor> inputs_;
  Readings exact_;
  ByName<std::optional<WeightUse>> uses_;
  std::function<void()> on_evaluation_;
};

}  // namespace pdopt::paddlejs
