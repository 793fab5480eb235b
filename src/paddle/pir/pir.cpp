#include "paddle/pir/pir.h"

#include <algorithm>
#include <set>

#include "paddle/pir/encoding.h"
#include "paddle/pir/translation.h"

namespace pdopt::paddle {
namespace {

constexpr int64_t kNoValue = 0;  // Stands for an optional operand that is left out.

int64_t id_of(const Json& value) { return as_int(member(&value, "%")).value_or(kNoValue); }

// A parameter is written more briefly than other ops: one result outside a list, and attributes by position.
bool is_brief_parameter(const Json& op) { return as_string(member(&op, "#")) == "p"; }

std::span<const Json> results_of(const Json& op) {
  const Json* results = member(&op, "O");
  return results && results->IsObject() ? std::span(results, 1) : elements(results);
}

std::vector<const Json*> ops_within(const Json* holder) {
  std::vector<const Json*> ops;
  for (const Json& region : elements(member(holder, "regions"))) {
    for (const Json& block : elements(member(&region, "blocks"))) {
      for (const Json& op : elements(member(&block, "ops"))) ops.push_back(&op);
    }
  }
  return ops;
}

// The ops in the bodies of a loop or a branch, however deep.
std::vector<const Json*> nested_ops(const Json* holder) {
  std::vector<const Json*> ops = ops_within(holder);
  for (size_t i = 0; i < ops.size(); ++i) std::ranges::copy(ops_within(ops[i]), std::back_inserter(ops));
  return ops;
}

// The name of the weight or input that the op brings in, if it is such an op.
std::optional<std::string> given_name(const Json& op) {
  if (is_brief_parameter(op)) {
    const std::span<const Json> attrs = elements(member(&op, "A"));
    return std::string(as_string(attrs.size() > 3 ? &attrs[3] : nullptr).value_or(""));
  }
  const std::string_view name = tag_of(&op).name;
  if (!is_one_of(name, "parameter data feed")) return std::nullopt;
  return decode_attributes(member(&op, "A")).get_or(name == "parameter" ? "parameter_name" : "name", std::string());
}

bool gives_weight(const Json& op) {
  return is_one_of(tag_of(&op).name, "p parameter") ||
         decode_attributes(member(&op, "OA")).get_or("persistable", false);
}

class PirParser {
 public:
  Result<Program> parse(const Json* root) {
    for (const Json* op : nested_ops(root)) TRY(declare_given(*op));
    const std::vector<const Json*> ops = ops_within(root);
    for (const Json* op : ops) reserve_output_name(*op);
    for (const Json* op : ops) TRY(add(*op));
    program_.inputs = in_column_order(feeds_);
    program_.outputs = in_column_order(fetches_);
    return std::move(program_);
  }

 private:
  Status declare_given(const Json& op) {
    const std::optional<std::string> name = given_name(op);
    if (!name) return kOk;
    if (name->empty() || results_of(op).size() != 1) {
      return error("invalid-model", "an input or a parameter has no name or no type");
    }
    const Json& result = results_of(op).front();
    const StoredType type = decode_type(member(&result, "TT"));
    values_[id_of(result)] = {*name};
    if (!taken_.insert(*name).second) return kOk;
    program_.declare(*name, type);
    if (gives_weight(op)) {
      program_.weights.emplace(*name, type);
    } else {
      feeds_.emplace(decode_attributes(member(&op, "A")).get_or<int64_t>("col", 0), *name);
    }
    return kOk;
  }

  std::string fresh_name(std::string name) {
    while (!taken_.insert(name).second) name += cat("_", taken_.size());
    return name;
  }

  void reserve_output_name(const Json& op) {
    const std::span<const Json> operands = elements(member(&op, "I"));
    if (tag_of(&op).name != "fetch" || operands.size() != 1) return;
    const std::string name = fresh_name(decode_attributes(member(&op, "A")).get_or("name", std::string("output")));
    output_names_[&op] = name;
    preferred_names_.emplace(id_of(operands[0]), name);
  }

  Names name_result(std::string_view op_name, const Json& result) {
    const int64_t id = id_of(result);
    const Json* type = member(&result, "TT");
    const auto declare = [&](std::string name, const Json* its_type) {
      program_.declare(name, decode_type(its_type));
      return name;
    };
    Names names;
    if (tag_of(type).name == "t_vec") {
      for (const Json& part : elements(member(type, "D"))) {
        names.push_back(declare(fresh_name(cat(op_name, ".", id, ".", names.size())), &part));
      }
    } else if (auto preferred = preferred_names_.extract(id)) {
      names.push_back(declare(preferred.mapped(), type));
    } else if (id != kNoValue) {
      names.push_back(declare(fresh_name(cat(op_name, ".", id)), type));
    }
    return values_[id] = names;
  }

  Result<std::vector<Names>> operands_of(const Json& op) const {
    std::vector<Names> operands;
    for (const Json& operand : elements(member(&op, "I"))) {
      const int64_t id = id_of(operand);
      if (id != kNoValue && !values_.contains(id)) {
        return in_op(tag_of(&op).name, "",
                     error("undefined-tensor", cat("it reads value ", id, ", which no earlier op gives")));
      }
      operands.push_back(id == kNoValue ? Names() : values_.at(id));
    }
    return operands;
  }

  // What the bodies of a loop or a branch read from outside themselves.
  Names captured_by(const Json& op) const {
    std::set<int64_t> ids;
    for (const Json* inner : nested_ops(&op)) {
      for (const Json& operand : elements(member(inner, "I"))) ids.insert(id_of(operand));
    }
    Names names;
    for (const int64_t id : ids) {
      if (values_.contains(id)) std::ranges::copy(values_.at(id), std::back_inserter(names));
    }
    return names;
  }

  // `combine` makes a list of tensors, and `split` and `slice` take one apart. None of them computes.
  Status regroup(const PirOp& op, std::span<const Json> results) {
    Names all;
    for (const Names& names : op.operands) std::ranges::copy(names, std::back_inserter(all));
    const auto first = op.attrs.get_or<int64_t>("index", 0);
    const bool combines = op.name == "combine";
    if (first < 0 || (combines ? op.operands.size() != all.size() : first > std::ssize(all) - std::ssize(results))) {
      return in_op(op.name, "", error("invalid-op", "its operands do not fit its results"));
    }
    for (size_t i = 0; i < results.size(); ++i) values_[id_of(results[i])] = combines ? all : Names{all[first + i]};
    return kOk;
  }

  Status fetch(const Json& json, const PirOp& op) {
    const auto name = output_names_.find(&json);
    if (name == output_names_.end() || op.operands[0].size() != 1) {
      return error("invalid-model", "an output is not one tensor");
    }
    if (op.operands[0][0] != name->second) {
      program_.ops.push_back({"assign", {{"X", op.operands[0]}}, {{"Out", {name->second}}}, {}});
    }
    fetches_.emplace(op.attrs.get_or<int64_t>("col", 0), name->second);
    return kOk;
  }

  // Whoever reads the operand afterwards sees the new values. A new shape alone changes no value.
  void overwrite(const Json& json, const PirOp& op) {
    const size_t index = overwritten_operand(op).value_or(op.operands.size());
    if (index >= op.operands.size() || op.results.empty()) return;
    if (is_one_of(op.name, "reshape_ flatten_ squeeze_ unsqueeze_")) return;
    values_[id_of(elements(member(&json, "I"))[index])] = op.results[0];
  }

  Status add(const Json& json) {
    if (given_name(json)) return kOk;
    const Tag tag = tag_of(&json);
    if (tag.name.empty()) return error("invalid-model", "an op has no name");
    PirOp op{Word::of(tag.name),
             !is_one_of(tag.dialect, "1 pd_op"),
             TRY(operands_of(json)),
             {},
             decode_attributes(member(&json, "A"))};
    if (is_one_of(tag.dialect, "0 builtin") && is_one_of(op.name, "combine split slice")) {
      return regroup(op, results_of(json));
    }
    if (op.name == "fetch") return fetch(json, op);
    if (member(&json, "regions")) op.operands.push_back(captured_by(json));
    for (const Json& result : results_of(json)) op.results.push_back(name_result(op.name, result));
    program_.ops.push_back(translate(op, program_));
    overwrite(json, op);
    return kOk;
  }

  Program program_{.format = "pir"};
  Columns feeds_;
  Columns fetches_;
  std::map<int64_t, Names> values_;
  NameSet taken_;
  std::map<const Json*, std::string> output_names_;  // By fetch op.
  std::map<int64_t, std::string> preferred_names_;   // By value.
};

}  // namespace

bool is_pir(const Json& json) { return as_string(member(member(&json, "base_code"), "magic")) == "pir"; }

Result<Program> parse_pir(const Json& json) {
  const Json* root = member(&json, "program");
  if (ops_within(root).empty()) return error("invalid-model", "this Paddle model has no ops");
  return PirParser().parse(root);
}

}  // namespace pdopt::paddle
