// An op finds a var by its key in `vars`, but the var's texture by its `name`. So vars with one `name` share a texture.
#pragma once

#include "paddlejs/format/document.h"

namespace pdopt::paddlejs {

Names tensors_read_by(const RuntimeOp& op);
// Only equal shapes are sure to have equal textures: the layout of a large tensor depends on the device.
Shape layout_of(const Var& var);

// Gives each result the texture of an earlier one of its shape that will not be read again, and counts those that got
// one. The document must have its feed and its fetch.
int64_t share_textures(Document& document);

}  // namespace pdopt::paddlejs
