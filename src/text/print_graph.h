// A graph as text, which parse_graph() reads back. docs/graph-text.md describes it.
#pragma once

#include "ir/graph.h"

namespace pdopt {

enum class TextStyle : uint8_t {
  kFaithful,
  // For comparing graphs: tensors are numbered rather than named, and real numbers are rounded to five digits.
  kComparable,
  // For a file: every attribute is written, so that no default matters, and no weight has its values in the text.
  kStored,
};

std::string print_graph(const Graph& graph, TextStyle style = TextStyle::kFaithful);

struct StoredGraph {
  std::string text;
  std::vector<Bytes> weights;  // In the order of their lines.
};
StoredGraph store_graph(const Graph& graph);

// Whether this letter can be part of a name that has no quotes around it.
bool is_name_letter(char letter);

}  // namespace pdopt
