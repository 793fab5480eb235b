// Finds the ops and weights that equal one seen earlier.
#pragma once

#include "base/hash_tables.h"
#include "ir/graph.h"

namespace pdopt {

class Twins {
 public:
  // An earlier op that does the same as this one, if there is one.
  Op* of(Op& op);
  // The first weight seen with the same type and values as this one, which may be itself.
  Value* of(Value* weight);

 private:
  Value* first_with_key(size_t key, Value* weight);

  HashMap<size_t, Op*> ops_by_hash_;
  HashMap<size_t, Value*> weights_by_hash_;
  HashMap<size_t, Value*> known_twins_;  // By the weight's id.
};

}  // namespace pdopt
