// Where a file's attributes and its recorded shapes disagree. A recorded shape that is the end of the inferred one has
// only lost leading dimensions, and the attributes win. Otherwise the recorded shape wins, as it does in the runtime,
// and the op is changed to say so.
#pragma once

#include "importer/importer.h"

namespace pdopt::paddlejs {

using RecordedShapes = std::vector<std::optional<Shape>>;

// Builds an op so that its results have the recorded shapes. In a `batchless` file those omit the batch.
Result<Values> build_as_recorded(Importer& importer, size_t index, const RecordedShapes& recorded, bool batchless);

}  // namespace pdopt::paddlejs
