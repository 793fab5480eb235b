#include "paddle/program.h"

#include <algorithm>

#include "base/limits.h"

namespace pdopt::paddle {

StoredType StoredType::of(int64_t code, Shape shape) {
  for (int64_t& dim : shape) dim = std::max(dim, kUnknown);
  return {code, std::move(shape)};
}

int64_t StoredType::bytes() const {
  if (!is_static(shape)) return 0;
  return is_half() ? 2 * element_count(shape) : byte_size(in_graph());
}

std::string StoredType::text() const {
  if (is_half()) return cat(code == kFloat16 ? "float16" : "bfloat16", shape_text(shape));
  return cat(dtype_from_code(code) ? cat(dtype_name(in_graph().dtype)) : cat("type ", code, " "), shape_text(shape));
}

const StoredType* Program::type_of(Name tensor) const { return types.get(tensor) ? &*types.get(tensor) : nullptr; }

void Program::declare(Name tensor, const StoredType& type) {
  if (!type_of(tensor)) types[tensor] = type;
}

Status check_block_depth(int64_t depth) {
  if (depth <= limits::kBlockDepth) return kOk;
  return error("limit-exceeded", cat("its loops and branches are nested more than ", limits::kBlockDepth, " deep"));
}

Names in_column_order(const Columns& columns) {
  Names names;
  for (const auto& [column, name] : columns) names.push_back(name);
  return names;
}

}  // namespace pdopt::paddle
