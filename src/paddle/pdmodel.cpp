#include "paddle/pdmodel.h"

#include <algorithm>

#include "importer/spelling.h"
#include "ir/json.h"
#include "program_desc.pb.h"

namespace pdopt::paddle {
namespace {

constexpr int kDenseTensor = 7;

template <typename List, typename Field>
List list_of(const Field& field) {
  return List(field.begin(), field.end());
}

Attribute scalars_value(const proto::Attr& attr) {
  Ints ints;
  Floats floats;
  for (const proto::Scalar& scalar : attr.scalars()) {
    if (!scalar.has_real()) ints.push_back(scalar.has_flag() ? int64_t{scalar.flag()} : scalar.integer());
    floats.push_back(scalar.has_real() ? scalar.real() : static_cast<double>(ints.back()));
  }
  return ints.size() == floats.size() ? Attribute(ints) : Attribute(floats);
}

Attribute value_of(const proto::Attr& attr) {
  enum Kind : uint8_t {
    kInt32 = 0,
    kFloat32 = 1,
    kText = 2,
    kInt32s = 3,
    kFloat32s = 4,
    kTexts = 5,
    kFlag = 6,
    kFlags = 7,
    kBlock = 8,
    kInt64 = 9,
    kInt64s = 11,
    kFloat64s = 12,
    kFloat64 = 15,
    kScalar = 16,
    kScalars = 17,
  };
  switch (attr.kind()) {
    case kInt32:
      return attr.int32_value();
    case kFloat32:
      return double{attr.float32_value()};
    case kText:
      return attr.text();
    case kInt32s:
      return list_of<Ints>(attr.int32s());
    case kFloat32s:
      return list_of<Floats>(attr.float32s());
    case kTexts:
      return JsonWriter().names(list_of<Names>(attr.texts())).raw();
    case kFlag:
      return attr.flag();
    case kFlags:
      return list_of<Ints>(attr.flags());
    case kBlock:
      return attr.block();
    case kInt64:
      return attr.int64_value();
    case kInt64s:
      return list_of<Ints>(attr.int64s());
    case kFloat64s:
      return list_of<Floats>(attr.float64s());
    case kFloat64:
      return attr.float64_value();
    case kScalar:
      if (attr.scalar().has_flag()) return attr.scalar().flag();
      return attr.scalar().has_real() ? Attribute(attr.scalar().real()) : Attribute(attr.scalar().integer());
    case kScalars:
      return scalars_value(attr);
    default:
      return RawJson{"null"};
  }
}

Slots filled_slots(const google::protobuf::RepeatedPtrField<proto::Operator::Slot>& listed) {
  Slots slots;
  for (const proto::Operator::Slot& slot : listed) {
    auto tensors = list_of<Names>(slot.tensors());
    std::erase(tensors, "@EMPTY@");
    if (!tensors.empty()) slots.push_back({Word::of(slot.name()), std::move(tensors)});
  }
  return slots;
}

OpDesc desc_of(const proto::Operator& op) {
  OpDesc desc{Word::of(op.type()), filled_slots(op.inputs()), filled_slots(op.outputs()), {}};
  for (const proto::Attr& attr : op.attrs()) {
    if (attr.has_tensor() || attr.tensors_size() > 0) {
      desc.inputs.push_back({Word::of(cat(kAttributeMark, attr.name())), list_of<Names>(attr.tensors())});
      if (attr.has_tensor()) desc.inputs.back().tensors = {attr.tensor()};
    } else if (!is_one_of(attr.name(), "op_callstack op_device op_namescope op_role op_role_var")) {
      desc.attrs.add(Word::of(attr.name()), value_of(attr));
    }
  }
  return desc;
}

void add_variable(const proto::Variable& variable, Program& program) {
  const proto::TensorDesc& tensor = variable.type().dense().tensor();
  const bool dense = variable.type().kind() == kDenseTensor;
  const StoredType type =
      dense ? StoredType::of(tensor.element_code(), list_of<Shape>(tensor.dims())) : StoredType::not_a_tensor();
  program.declare(variable.name(), type);
  if (dense && variable.persistable()) program.weights.emplace(variable.name(), type);
}

// A loop lists all that its body touches, both as inputs and as results. Inputs that nothing has written yet are
// dropped. Results get new names, so that a cut at the old name means the tensor as it was before the loop.
void untangle_loops(Program& program) {
  NameSet written(program.inputs.begin(), program.inputs.end());
  const NameSet fetched(program.outputs.begin(), program.outputs.end());
  ByName<Name> new_names;
  const auto is_unwritten = [&](Name name) { return !written.contains(name) && !program.weights.contains(name.str()); };
  const auto use_new_name = [&](Name& name) {
    if (!new_names.get(name).empty()) name = new_names.get(name);
  };
  for (OpDesc& op : program.ops) {
    const bool is_loop = is_control_flow(op.type);
    for (Slot& slot : op.inputs) {
      std::ranges::for_each(slot.tensors, use_new_name);
      if (is_loop || op.type.contains("array")) std::erase_if(slot.tensors, is_unwritten);
    }
    for (Slot& slot : op.outputs) {
      for (Name& name : slot.tensors) {
        if (is_loop && written.contains(name) && !fetched.contains(name)) {
          const Name fresh = new_names[name] = cat(name, ".after_", op.type);
          if (const StoredType* type = program.type_of(name)) program.declare(fresh, StoredType(*type));
        }
        use_new_name(name);
        written.insert(name);
      }
    }
  }
}

}  // namespace

// The first block opens the file, and its fields come in order: its index, which is 0, and then its parent's.
bool starts_like_pdmodel(std::string_view start) {
  if (!start.starts_with('\x0A')) return false;
  size_t length_end = 1;
  while (length_end < start.size() && (start[length_end] & 0x80) != 0) ++length_end;
  return start.substr(std::min(length_end + 1, start.size())).starts_with(std::string_view("\x08\x00\x10", 3));
}

Result<Program> parse_pdmodel(std::string_view bytes) {
  proto::Program parsed;
  if (!parsed.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || parsed.blocks().empty()) {
    return error("invalid-model", "this Paddle model is damaged or cut short", "Download or export it again.");
  }
  Program program{.format = "pdmodel"};
  for (const proto::Block& block : parsed.blocks()) {
    for (const proto::Variable& variable : block.variables()) add_variable(variable, program);
  }
  Columns feeds;
  Columns fetches;
  for (const proto::Operator& op : parsed.blocks(0).operators()) {
    OpDesc desc = desc_of(op);
    const auto column = desc.attrs.get_or<int64_t>("col", 0);
    if (desc.type == "feed") {
      for (const Name name : tensors_in(desc.outputs, "Out")) feeds.emplace(column, name);
    } else if (desc.type == "fetch") {
      for (const Name name : tensors_in(desc.inputs, "X")) fetches.emplace(column, name);
    } else {
      program.ops.push_back(std::move(desc));
    }
  }
  program.inputs = in_column_order(feeds);
  program.outputs = in_column_order(fetches);
  untangle_loops(program);
  return program;
}

}  // namespace pdopt::paddle
