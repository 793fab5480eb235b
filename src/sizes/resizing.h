// Whether a model may be given an input size other than the one that its file fixes.
#pragma once

#include <functional>

#include "ir/model.h"

namespace pdopt {

using ReadAgain = std::function<Result<Model>(const ReadOptions& options)>;

// `model` was read with `options`. Sizes that the file leaves open can always be chosen, and cost no second reading.
Status check_resizing(const Model& model, const ReadOptions& options, const ReadAgain& read);

}  // namespace pdopt
