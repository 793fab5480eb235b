// The many names that ops, slots and attributes have had, and the one that the graph uses.
#pragma once

#include "base/hash_tables.h"
#include "importer/op_desc.h"
#include "ir/graph.h"

namespace pdopt {

// "batchnorm" gives "batch_norm". A type that has no other name gives itself.
Word canonical_type(Word type);

// Whether the type has a definition, or an expansion into ops that do.
bool is_known_type(Word type);

// Whether an op of a file has bodies that we could not read.
bool is_control_flow(Word type);

bool has_channels_last(std::string_view data_format);

// The attributes and inputs that say nothing about what an op of some type computes: those that it declares harmless,
// and Paddle's bookkeeping on every op.
class Harmless {
 public:
  enum When : uint8_t { kAlways, kWhileOff, kNever };

  static const Harmless& of(Word type);
  When when(std::string_view name) const;
  // Whatever its value.
  bool has(std::string_view name) const { return when(name) == kAlways; }

 private:
  NameMap<When> when_;
};

// The tensors that hold the op's results, in order: without XShape and the like, unless the op is unknown. A result
// that the file does not ask for has an empty name.
Names result_names(const OpDesc& desc);

// Renames a known op's type, slots and attributes, and drops the attributes and inputs that it declares harmless.
// `paddle_version` is that of the Paddle that wrote the file, as 2006002 for 2.6.2, for the ops whose meaning changed.
Status respell(OpSpec& spec, int64_t paddle_version = 0);

}  // namespace pdopt
