// @paddlejs-models/ocr, ocrdet, mobilenet and facedetect each bundle a copy of the runtime from early 2022. This is
// where that copy falls short of the last one. The browser tests hold it to the published packages.
#pragma once

#include "paddlejs/faults/site.h"

namespace pdopt::paddlejs {

// Whether an elementwise op that the last runtime computes also suits the old one. Both shapes have four dimensions.
bool suits_old_arithmetic(OpType type, const Shape& x, const Shape& y);

// The old runtime ignores a split's `sections`, and takes its parts to lie `size / num` apart. This gives the `num` for
// which that is `distance`. The last runtime ignores it.
Attribute split_divisor(int64_t size, int64_t parts, int64_t distance);

// Of an op that the last runtime has no fault with.
Fault old_runtime_fault(const Site& site);
Fault old_suppression_fault(const PostOp& op);

}  // namespace pdopt::paddlejs
