// An op finds a var by its key in `vars`, but the var's texture by its `name`. So vars with one `name` share a texture.
#pragma once

#include "paddlejs/runtime/shaders.h"

namespace pdopt::paddlejs {

// Gives each result the texture of an earlier one of its shape that will not be read again, and counts those that got
// one. The document must have its feed and its fetch.
int64_t share_textures(Document& document);

// Finds a tensor that is overwritten while it is still needed. `order` is that in which the runtime runs the ops.
Fault shared_texture_fault(const Document& document, const std::vector<size_t>& order);

}  // namespace pdopt::paddlejs
