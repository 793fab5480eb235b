// A document's attributes in the graph's spelling, with defaults.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// A model repeats a few settings in layer after layer, so the first few are remembered.
class CanonicalAttributes {
 public:
  // Nothing if they are not valid. The op must outlive this, and the answer lasts until the next call.
  const std::optional<Attributes>& of(const RuntimeOp& op);

 private:
  struct Answer {
    const RuntimeOp* op;
    std::optional<Attributes> attrs;
  };

  std::vector<Answer> answers_;
};

}  // namespace pdopt::paddlejs
