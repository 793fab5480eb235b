// The command that compares two answers, so that the page judges them as verification does.
#pragma once

#include "base/files.h"
#include "base/json.h"

namespace pdopt {

// `options` lists the shapes under "expected" and "actual". The values are float64, in the files "expected/0" and so
// on. Gives the reply as JSON.
Result<std::string> compare_answers(const Json& options, const InputFiles& files);

}  // namespace pdopt
