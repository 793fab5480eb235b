#include "passes/validate.h"

#include <algorithm>

#include "ops/inference.h"

namespace pdopt {
namespace {

Diagnostic breach(std::string_view what) { return error("internal-error", what); }

class Validator {
 public:
  Validator(const Graph& graph, TypeCheck types) : graph_(graph), types_(types), is_checked_(graph.value_id_limit()) {}

  Status run() {
    for (const Value* input : graph_.inputs()) {
      is_checked_[input->id] = true;
      TRY(check_uses(*input));
    }
    // Links come first, as sorting follows them. Ops that nothing needs have links too.
    for (size_t id = 0; id < graph_.op_id_limit(); ++id) {
      const Op& op = *graph_.op_with_id(id);
      if (!op.erased) TRY(located(op, check_links(op)));
    }
    std::vector<bool> has_run(graph_.op_id_limit());
    for (const Op* op : graph_.sorted_ops()) {
      const auto is_ready = [&](const Operand& each) {
        return !each.value->producer || has_run[each.value->producer->id];
      };
      if (!std::ranges::all_of(op->inputs, is_ready)) return located(*op, breach("it depends on its own result"));
      has_run[op->id] = true;
      for (const std::shared_ptr<Graph>& block : op->blocks) TRY(located(*op, validate(*block, types_)));
      if (op->def) TRY(located(*op, check_types(*op)));
    }
    return kOk;
  }

 private:
  static Status located(const Op& op, const Status& status) {
    return status ? Status(kOk) : in_op(op.name(), op.results.empty() ? Name() : op.result()->name, status.problem());
  }

  Status check_links(const Op& op) {
    for (uint32_t index = 0; index < op.inputs.size(); ++index) {
      const auto& [slot, value, use] = op.inputs[index];
      if (!value || !graph_.owns(value)) return breach(cat("its ", slot, " is not a value of its own block"));
      if (use >= value->uses.size() || value->uses[use].op != &op || value->uses[use].operand != index) {
        return breach(cat("it is missing from the uses of its ", slot));
      }
      if (value->producer && value->producer->erased) return breach(cat("its ", slot, " comes from an erased op"));
      if (value->producer || is_checked_[value->id]) continue;
      is_checked_[value->id] = true;
      if (!value->is_weight()) return breach(cat("its ", slot, " is not an input, a weight or a result"));
      if (value->data && value->data->type() != value->type)
        return breach(cat("the data of its ", slot, " has another type"));
      TRY(check_uses(*value));
    }
    for (const Value* result : op.results) {
      if (result->producer != &op) return breach("one of its results names another producer");
      TRY(check_uses(*result));
    }
    return kOk;
  }

  static Status check_uses(const Value& value) {
    for (size_t place = 0; place < value.uses.size(); ++place) {
      const auto& [user, operand] = value.uses[place];
      if (operand >= user->inputs.size() || user->inputs[operand].value != &value ||
          user->inputs[operand].use != place) {
        return breach(cat(quoted(value.name), " lists a use that does not exist"));
      }
    }
    return kOk;
  }

  Status check_types(const Op& op) const {
    const Result<Types> inferred = infer_types(op, *op.def);
    if (!inferred) return types_ == TypeCheck::kWhole ? Status(breach(inferred.problem().message)) : kOk;
    if (inferred->size() != op.results.size()) return breach(cat("it should have ", inferred->size(), " results"));
    for (size_t i = 0; i < op.results.size(); ++i) {
      const auto& [dtype, shape] = (*inferred)[i];
      const Value& result = *op.results[i];
      if ((types_ == TypeCheck::kWhole && dtype != result.dtype()) ||
          !std::ranges::equal(shape, result.shape(), may_equal)) {
        return breach(cat("its result is ", dtype_name(result.dtype()), shape_text(result.shape()),
                          ", but its inputs give ", dtype_name(dtype), shape_text(shape)));
      }
    }
    return kOk;
  }

  const Graph& graph_;
  TypeCheck types_;
  std::vector<bool> is_checked_;  // For inputs and weights, by id.
};

}  // namespace

Status validate(const Graph& graph, TypeCheck types) { return Validator(graph, types).run(); }

void require_valid(const Graph& graph, TypeCheck types, std::string_view culprit) {
  if (const Status valid = validate(graph, types); !valid)
    internal_error(cat(culprit, " broke the graph: ", valid.problem().message));
}

}  // namespace pdopt
