// What the published WebGL runtime refuses or gets wrong in a document. The same rules serve `check`, the report of
// what was repaired, and the last look at everything that we write.
#pragma once

#include <set>

#include "paddlejs/format/document.h"
#include "paddlejs/runtime/runtime.h"

namespace pdopt::paddlejs {

// Each tensor's shape in Paddle's meaning, which may have more dimensions than the file records.
using MeantShapes = ByName<std::optional<Shape>>;

// Types that the user has registered with the runtime.
using AllowedOps = std::set<std::string, std::less<>>;

// Errors: "runtime-refuses" where it fails with a message, "runtime-wrong" where it answers wrongly without one.
// A tensor that `meant` lacks is taken to mean its recorded shape.  Its op is dead, unless `meant` is empty.
Diagnostics find_faults(const Document& document, const MeantShapes& meant, const AllowedOps& allowed_ops,
                        Runtime runtime);

}  // namespace pdopt::paddlejs
