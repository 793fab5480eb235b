#include "paddle/import_program.h"

#include <algorithm>

#include "importer/importer.h"
#include "importer/spelling.h"
#include "paddle/add_op.h"
#include "paddle/side_results.h"

namespace pdopt::paddle {
namespace {

Status check_declared(Name name, const StoredType* type) {
  if (!type) return in_tensor(name, error("invalid-model", "it has no type"));
  if (!dtype_from_code(type->code)) {
    return in_tensor(name, error("unsupported-type", cat(type->text(), " is not supported")));
  }
  const Status fits = check_shape_limits(type->shape);
  return fits ? Status(kOk) : in_tensor(name, fits.problem());
}

class ProgramImporter {
 public:
  ProgramImporter(const Program& program, const ReadOptions& options, std::optional<int64_t> open_size)
      : program_(program),
        options_(options),
        open_size_(open_size),
        importer_(model_.graph, program.ops, [this](Name name) { return recorded_type(name); }, program.version) {}

  Result<Model> import(const WeightValues& values) {
    const std::vector<size_t> order = TRY(schedule());
    const NameSet needed = tensors_needed(order);
    TRY(define_inputs(needed));
    TRY(define_weights(needed, values));
    for (const size_t index : order) {
      model_.begin_source_op(index);
      model_.has_folded_sizes |= is_one_of(program_.ops[index].type, "numel size");
      if (const Status added = add_op(importer_, program_, index); !added) return with_size_hint(added.problem());
    }
    model_.dead_ops = std::ssize(program_.ops) - std::ssize(order);
    importer_.describe_ops(options_.list_nodes, model_.source);
    TRY(importer_.finish(options_.outputs));
    describe_interface(model_.graph, model_.source);
    return std::move(model_);
  }

 private:
  struct Batch {
    int64_t declared;
    int64_t used;
  };

  // Comes before the inputs are made, since a cut can do away with some of them.
  Result<std::vector<size_t>> schedule() {
    Importer planner(model_.graph, program_.ops, nullptr);
    for (const Name name : program_.inputs) planner.define(name, nullptr);
    for (const auto& [name, type] : program_.weights) planner.define(name, nullptr);
    Result<std::vector<size_t>> order = planner.schedule(options_.outputs);
    return order ? std::move(order) : explain_side_result(program_, order.problem());
  }

  NameSet tensors_needed(const std::vector<size_t>& order) const {
    NameSet names(options_.outputs.begin(), options_.outputs.end());
    for (const size_t index : order) {
      for (const Slot& slot : program_.ops[index].inputs) names.insert(slot.tensors.begin(), slot.tensors.end());
    }
    return names;
  }

  Status define_inputs(const NameSet& needed) {
    Names inputs;
    NameSet seen;
    std::ranges::copy_if(program_.inputs, std::back_inserter(inputs),
                         [&](Name name) { return needed.contains(name) && seen.insert(name).second; });
    ReadOptions named = options_;
    for (const Name name : program_.inputs) {
      const auto given = named.input_values.extract(name.str());
      if (!given) continue;
      TRY(define_constant_input(name, given.mapped()));
      std::erase(inputs, name);
    }
    if (inputs.empty() && options_.input_values.empty()) inputs = {program_.inputs.front()};
    // The shape of an input that the cut did away with is no mistake.
    for (const Name name : program_.inputs) {
      if (std::ranges::count(inputs, name) == 0) named.input_shapes.erase(name.str());
    }
    accept_paddlejs_input_name(inputs, named);
    TRY(check_input_names(inputs, named));
    for (const Name name : inputs) TRY(define_input(name, named, inputs.size() > 1));
    return kOk;
  }

  Status define_constant_input(Name name, const Floats& values) {
    const StoredType* declared = program_.type_of(name);
    TRY(check_declared(name, declared));
    importer_.define(name,
                     model_.graph.add_weight(TRY(constant_input(name, declared->in_graph(), values, options_)), name));
    return kOk;
  }

  Status define_input(Name name, const ReadOptions& options, bool has_others) {
    const StoredType* declared = program_.type_of(name);
    TRY(check_declared(name, declared));
    Shape offered = declared->shape;
    if (open_size_ && !offered.empty()) std::replace(offered.begin() + 1, offered.end(), kUnknown, *open_size_);
    const Result<Shape> shape = choose_input_shape(name, offered, options, has_others);
    if (!shape) return shape.problem();
    if (!std::ranges::equal(*shape, declared->shape, may_equal)) exported_for_ = declared->shape;
    for (size_t axis = 1; axis < shape->size(); ++axis) resized_ |= !may_equal((*shape)[axis], declared->shape[axis]);
    model_.declared_inputs.push_back({name, declared->in_graph()});
    Value* input = model_.graph.add_input(name, {declared->in_graph().dtype, *shape});
    if (!batch_ && input->rank() > 0) batch_ = Batch{declared->shape[0], input->shape()[0]};
    importer_.define(name, input);
    return kOk;
  }

  Status define_weights(const NameSet& needed, const WeightValues& values) {
    for (const auto& [name, declared] : program_.weights) {
      if (!needed.contains(name) || importer_.final_value(name)) continue;
      TRY(check_declared(name, &declared));
      if (values.contains(name)) {
        importer_.define(name, model_.graph.add_weight(values.at(name), name));
        continue;
      }
      TensorType type = declared.in_graph();
      std::ranges::replace(type.shape, kUnknown, 0);
      importer_.define(name, model_.graph.add_unread_weight(model_.unread_weights.size(), type, name));
      model_.unread_weights.push_back({name, type.shape});
    }
    model_.has_weights = model_.unread_weights.empty();
    return kOk;
  }

  // For the results of ops that we do not know.
  std::optional<TensorType> recorded_type(Name name) const {
    const StoredType* recorded = program_.type_of(name);
    if (!recorded) return std::nullopt;
    TensorType type = recorded->in_graph();
    if (resized_) {
      std::ranges::fill(type.shape, kUnknown);
    } else if (batch_ && rank(type.shape) > 1 && type.shape[0] == batch_->declared && is_known(batch_->used)) {
      type.shape[0] = batch_->used;
    }
    return type;
  }

  Diagnostic with_size_hint(Diagnostic problem) const {
    if (problem.id != "invalid-op" || !problem.hint.empty() || options_.input_shapes.empty()) return problem;
    problem.hint = exported_for_ ? cat("The model was exported for ", shape_text(*exported_for_),
                                       ", and may work at no other size.")
                                 : "The model may not work at this input size. Many need multiples of 32.";
    return problem;
  }

  const Program& program_;
  const ReadOptions& options_;
  std::optional<int64_t> open_size_;
  std::optional<Shape> exported_for_;  // An input's own shape, if it was given another.
  bool resized_ = false;               // In more than its batch, so that the recorded sizes no longer hold.
  std::optional<Batch> batch_;
  Model model_;
  Importer importer_;
};

}  // namespace

Result<Model> import_program(const Program& program, const WeightValues& values, const ReadOptions& options,
                             std::optional<int64_t> open_size) {
  return ProgramImporter(program, options, open_size).import(values);
}

}  // namespace pdopt::paddle
