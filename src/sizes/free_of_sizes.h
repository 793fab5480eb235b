// Whether a model may still be given another input size after we have optimized it. Passes and lowerings work sizes
// into paddings and constants, where nothing shows them any more, so this is decided before they run.
#pragma once

#include "ir/model.h"

namespace pdopt {

// A reader puts this on an op that it keeps whole, if the ops that it stands for mean the same at any size.
inline constexpr AttributeKey<bool> kKeptFreeOfSizes{"free_of_sizes"};

bool means_the_same_at_any_size(const Op& op, bool resizes_keep_ratio = false);

// True if every op that sees the input's height and width means the same at any size.
bool is_free_of_sizes(const Model& model);

}  // namespace pdopt
