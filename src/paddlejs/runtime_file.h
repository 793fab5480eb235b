#pragma once

#include "ir/runtime_file.h"
#include "paddlejs/read/reader.h"

namespace pdopt::paddlejs {

std::unique_ptr<RuntimeFile> as_runtime_file(std::shared_ptr<const Source> source, AllowedOps allowed_ops,
                                             Runtime runtime);

}  // namespace pdopt::paddlejs
