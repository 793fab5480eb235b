// The runtime's multiclass_nms, which runs in JavaScript, read against Paddle's.
#pragma once

#include "ir/attributes.h"

namespace pdopt::paddlejs {

// Null if it keeps the boxes that Paddle keeps, in the same order. `attrs` may lack any attribute, as a file's do.
const char* why_suppression_differs(const Attributes& attrs, const Shape& boxes, const Shape& scores);

// The attributes that make it do what these do in Paddle.
Attributes suppression_attributes(Attributes attrs);

}  // namespace pdopt::paddlejs
