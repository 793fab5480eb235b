// Our own output reads back with other reshapes and shared weights than it was written from, and the writer then makes
// up other names for the same tensors. This is what keeps a second run from changing them.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

// Does nothing unless the two have the same ops on the same tensors, and the same output. No textures are shared yet.
void keep_earlier_names(const Document& earlier, Document& document);

}  // namespace pdopt::paddlejs
