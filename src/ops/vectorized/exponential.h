#pragma once

#include <span>

namespace pdopt {

// Puts e to the power of each value in its place.
void exponentiate(std::span<float> values);

}  // namespace pdopt
