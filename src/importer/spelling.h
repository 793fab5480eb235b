// The many names that ops, slots and attributes have had, and the one that the graph uses.
#pragma once

#include "importer/op_desc.h"
#include "ir/graph.h"

namespace pdopt {

// "batchnorm" gives "batch_norm". A type that has no other name gives itself.
Word canonical_type(Word type);

// Whether the type has a definition, or an expansion into ops that do.
bool is_known_type(Word type);
bool is_control_flow(Word type);
// Attributes for training, for other devices and for debugging.
bool is_noise_attribute(std::string_view name);

// The tensors that hold the op's results, in order: without XShape and the like, unless the op is unknown.
Names result_names(const OpDesc& desc);

// Renames a known op's type, slots and attributes, and drops the attributes that say nothing about inference.
Status respell(OpSpec& spec);

}  // namespace pdopt
