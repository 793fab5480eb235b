#include "text/print_graph.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/hash_tables.h"
#include "base/json.h"
#include "ops/op_def.h"

namespace pdopt {
namespace {

// A weight with more values than this is printed without them, unless they are all the same.
constexpr int64_t kMostValuesShown = 32;

std::string json_text(const Attribute& value) { return std::string(JsonWriter().value(value).text()); }

std::string name_text(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, is_name_letter) ? std::string(name) : json_text(std::string(name));
}

void add_item(std::string& list, std::string_view item, const char* separator = ", ") {
  list += cat(list.empty() ? "" : separator, item);
}

// What a graph and its blocks share.
struct Printout {
  TextStyle style;
  std::string text;
  HashMap<int64_t, size_t> symbols;
  std::vector<Bytes> weights;
};

class GraphPrinter {
 public:
  GraphPrinter(const Graph& graph, Printout& out, std::string indent)
      : graph_(graph), out_(out), indent_(std::move(indent)), labels_(graph.value_id_limit()) {}

  void print() {
    for (const Value* input : graph_.inputs()) add_line(cat("input ", label_of(input), " : ", type_text(input)));
    for (const Op* op : graph_.sorted_ops()) print_op(*op);
    for (const Op* fetch : graph_.outputs()) {
      print_new_weights(*fetch);
      add_line(cat("output ", name_text(output_name(fetch)), " = ", label_of(fetch->input())));
    }
  }

 private:
  void add_line(std::string_view line) { out_.text += cat(indent_, line, "\n"); }

  // Names need not be unique, so a second tensor of a name is told apart by a number, as a nameless one is.
  const std::string& label_of(const Value* value) {
    std::string& label = labels_[value->id];
    if (!label.empty()) return label;
    const Name name = out_.style == TextStyle::kComparable ? Name() : value->name;
    const size_t earlier = name_counts_[name]++;
    if (name.empty()) return label = cat("%#", earlier);
    return label = cat("%", name_text(name), earlier == 0 ? "" : cat("#", earlier));
  }

  std::string type_text(const Value* value) {
    std::string sizes;
    for (const int64_t size : value->shape()) {
      add_item(sizes,
               is_known(size) ? cat(size) : cat("?", out_.symbols.emplace(size, out_.symbols.size()).first->second),
               ",");
    }
    return cat(dtype_name(value->dtype()), "[", sizes, "]");
  }

  // The fewest digits that give the number back.
  std::string real_text(double number, DType dtype) const {
    std::array<char, 32> text{};
    for (int digits = 5; digits <= 17; ++digits) {
      std::snprintf(text.data(), text.size(), "%.*g", digits, number);
      const double back = std::strtod(text.data(), nullptr);
      const bool is_same =
          dtype == DType::kFloat32 ? static_cast<float>(back) == static_cast<float>(number) : back == number;
      if (is_same || out_.style == TextStyle::kComparable) break;
    }
    return text.data();
  }

  std::string values_text(const Tensor& data) const {
    const auto element = [&](int64_t i) {
      return is_float(data.dtype()) ? real_text(data.at(i), data.dtype()) : cat(data.int_at(i));
    };
    if (data.size() > 0 && data.uniform_value()) return cat(" = ", element(0));
    if (data.size() > kMostValuesShown) return "";
    std::string list;
    for (int64_t i = 0; i < data.size(); ++i) add_item(list, element(i));
    return cat(" = [", list, "]");
  }

  void print_new_weights(const Op& op) {
    for (const Operand& operand : op.inputs) {
      const Value* value = operand.value;
      if (!value->is_weight() || !labels_[value->id].empty()) continue;
      const bool is_stored = out_.style == TextStyle::kStored;
      if (is_stored) out_.weights.push_back(value->data->bytes());
      add_line(cat("weight ", label_of(value), " : ", type_text(value),
                   value->data && !is_stored ? values_text(*value->data) : ""));
    }
  }

  std::string arguments_text(const Op& op) {
    std::string list;
    for (const Operand& operand : op.inputs) {
      add_item(list, cat(operand.slot == "X" ? "" : cat(name_text(operand.slot), "="), label_of(operand.value)));
    }
    for (const auto& [name, value] : op.attrs) {
      if (op.def && out_.style != TextStyle::kStored && value == *op.def->attrs.find(name)) continue;
      const auto* real = op.def ? value.get_if<double>() : nullptr;
      add_item(list, cat(name_text(name), "=", real ? real_text(*real, DType::kFloat64) : json_text(value)));
    }
    for (const auto& [name, value] : op.unknown_attrs) add_item(list, cat("?", name_text(name), "=", json_text(value)));
    return list;
  }

  void print_op(const Op& op) {
    print_new_weights(op);
    std::string results;
    std::string types;
    for (size_t i = 0; i < op.results.size(); ++i) {
      add_item(results, label_of(op.results[i]));
      add_item(types,
               cat(op.result_slots.empty() ? "" : cat(name_text(op.result_slots[i]), "="), type_text(op.results[i])));
    }
    const std::string type = op.type == ops::unknown ? json_text(op.spelling) : op.name().str();
    add_line(cat(results, " = ", op.fused ? "fused " : "", type, "(", arguments_text(op), ") : ", types,
                 op.blocks.empty() ? "" : " {"));
    for (const std::shared_ptr<Graph>& block : op.blocks) {
      GraphPrinter(*block, out_, indent_ + "  ").print();
      add_line(&block == &op.blocks.back() ? "}" : "} {");
    }
  }

  const Graph& graph_;
  Printout& out_;
  std::string indent_;
  std::vector<std::string> labels_;  // By the id of a value.
  ByName<size_t> name_counts_;
};

}  // namespace

bool is_name_letter(char letter) {
  const auto is_between = [&](char first, char last) { return letter >= first && letter <= last; };
  return is_between('a', 'z') || is_between('A', 'Z') || is_between('0', '9') ||
         std::string_view("_./@").find(letter) != std::string_view::npos;
}

std::string print_graph(const Graph& graph, TextStyle style) {
  Printout out{style};
  GraphPrinter(graph, out, "").print();
  return std::move(out.text);
}

StoredGraph store_graph(const Graph& graph) {
  Printout out{TextStyle::kStored};
  GraphPrinter(graph, out, "").print();
  return {std::move(out.text), std::move(out.weights)};
}

}  // namespace pdopt
