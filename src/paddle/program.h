// A Paddle inference model without its weights' values, in one form for both file formats.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "importer/op_desc.h"
#include "ir/hash_tables.h"

namespace pdopt::paddle {

// An input slot named "@axis" holds the tensors that give the attribute `axis` its value.
inline constexpr Word kAttributeMark = "@";

inline constexpr int64_t kFloat16 = 4;
inline constexpr int64_t kBFloat16 = 22;

// A tensor's type as a file has it.
struct StoredType {
  // Any negative size is an open one.
  static StoredType of(int64_t code, Shape shape);
  // For scopes and tensor arrays. Only ops that we do not know touch those, so any type will do.
  static StoredType not_a_tensor() { return {dtype_code(DType::kFloat32), {kUnknown}}; }

  // As in the graph. An element type that the graph does not have comes as float32.
  TensorType in_graph() const { return {dtype_from_code(code).value_or(DType::kFloat32), shape}; }
  bool is_half() const { return code == kFloat16 || code == kBFloat16; }
  // In a file. Zero if a size is open.
  int64_t bytes() const;
  // As "float32[8,3,3,3]".
  std::string text() const;

  int64_t code = 0;  // Paddle's number for the element type.
  Shape shape;
};

struct Program {
  const StoredType* type_of(Name tensor) const;
  // The first declaration of a name counts.
  void declare(Name tensor, const StoredType& type);

  std::string format;
  std::vector<OpDesc> ops;  // In the spelling of .pdmodel files, without feeds and fetches.
  Names inputs;
  Names outputs;
  ByName<std::optional<StoredType>> types;
  std::map<std::string, StoredType> weights;  // By name, which is also their order in a combined file.
};

// Feeds and fetches stand in any order, and carry their position as the attribute `col`.
using Columns = std::multimap<int64_t, std::string>;
Names in_column_order(const Columns& columns);

}  // namespace pdopt::paddle
