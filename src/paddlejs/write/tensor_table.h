// Gives the graph's values their vars: a safe and unique name, and the recorded shape that each reader needs.
#pragma once

#include <map>

#include "ir/model.h"
#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

class TensorTable {
 public:
  // Adds vars, and a reshape where one cannot be avoided, to `document`.
  TensorTable(const Model& model, Document& document);

  // A var for an op's result. A `pinned` one keeps its shape; others are padded to four dimensions.
  Name define(const Value* value, bool pinned = false);
  // A var that stands for no value, named after the op that is being written.
  Name scratch(std::string_view purpose, const Shape& shape);
  Name named(Name name, const Shape& shape);
  Name copy_of_input();
  // `value` is `source` under another shape, and needs no op.
  void alias(const Value* value, const Value* source);
  // Says which result the next scratch vars and unnamed weights are named after.
  void begin_op(const Value* result);

  // For a shader that sees the padded shape only.
  Name any_rank(const Value* value);
  // For one whose attributes count the recorded dimensions.
  Name shaped(const Value* value, const Shape& shape);
  Name four_dimensional(const Value* value) { return shaped(value, with_leading_ones(value->shape(), 4)); }

  // Keeps a name free for define(), which gives it to this value whatever the value is called.
  // With no value, it is kept for define_reserved().
  void reserve(Name name, const Value* value);
  Name define_reserved(const Shape& shape);

 private:
  struct Entry {
    size_t var = SIZE_MAX;
    bool reshapable = false;  // Nothing else relies on the var's recorded rank.
  };

  Name unique_name(Name wanted);
  size_t add_var(Name name, Shape shape);
  size_t weight_var(const Value* weight, const Shape& shape);
  size_t unread_weight_var(const Value* weight, const Shape& shape);
  Name reshaped_copy(size_t var, const Shape& shape);

  Document& document_;
  std::vector<Entry> entries_;
  std::map<std::pair<size_t, Shape>, size_t> weight_vars_;  // By value id and shape.
  std::map<std::pair<size_t, Shape>, Name> copies_;         // By var and shape.
  std::vector<bool> unread_weight_used_;
  ByName<size_t> name_uses_;  // How often each was asked for.
  std::map<const Value*, Name> reserved_;
  Name op_name_;
  int64_t unnamed_ = 0;
};

}  // namespace pdopt::paddlejs
