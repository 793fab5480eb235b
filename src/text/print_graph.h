// A graph as text, which parse_graph() reads back. docs/graph-text.md describes it.
#pragma once

#include "ir/graph.h"

namespace pdopt {

enum class TextStyle : uint8_t {
  kFaithful,
  // For comparing graphs: tensors are numbered rather than named, and real numbers are rounded to five digits.
  kComparable,
};

std::string print_graph(const Graph& graph, TextStyle style = TextStyle::kFaithful);

// Whether this letter can be part of a name that has no quotes around it.
bool is_name_letter(char letter);

}  // namespace pdopt
