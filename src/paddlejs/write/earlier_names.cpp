#include "paddlejs/write/earlier_names.h"

#include <algorithm>

namespace pdopt::paddlejs {

void keep_earlier_names(const Document& earlier, Document& document) {
  const auto is_alike = [](const Var& a, const Var& b) { return a.shape == b.shape && a.persistable == b.persistable; };
  if (!std::ranges::equal(earlier.vars(), document.vars(), is_alike)) return;
  if (std::ranges::equal(earlier.vars(), document.vars(), {}, &Var::name, &Var::name)) return;
  const auto earlier_name = [&](Name name) {
    const Var* var = document.find_var(name);
    return var ? earlier.vars()[var - document.vars().data()].name : name;
  };
  const auto is_same_slot = [&](const Slot& old, const Slot& slot) {
    return old.name == slot.name && std::ranges::equal(old.tensors, slot.tensors, {}, {}, earlier_name);
  };
  const auto is_same_op = [&](const RuntimeOp& old, const RuntimeOp& op) {
    return old.type == op.type && std::ranges::equal(old.inputs, op.inputs, is_same_slot) &&
           std::ranges::equal(old.outputs, op.outputs, is_same_slot);
  };
  const Name answer = tensors_in(document.ops.back().inputs, "X").front();
  if (earlier_name(answer) != answer || !std::ranges::equal(earlier.ops, document.ops, is_same_op)) return;

  for (size_t i = 0; i < document.ops.size(); ++i) {
    document.ops[i].inputs = earlier.ops[i].inputs;
    document.ops[i].outputs = earlier.ops[i].outputs;
  }
  std::vector<Var> vars = document.take_vars();
  for (size_t i = 0; i < vars.size(); ++i) {
    vars[i].name = earlier.vars()[i].name;
    document.add_var(std::move(vars[i]));
  }
}

}  // namespace pdopt::paddlejs
