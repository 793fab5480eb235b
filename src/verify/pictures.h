// Generated inputs. A trained model answers to few things, and weights that no input wakes would seem not to matter.
#pragma once

#include "ir/tensor.h"

namespace pdopt {

enum class Picture : uint8_t {
  kWaves,   // The seeded input.
  kMixed,   // Print, edges and waves side by side.
  kPrint,   // Dark lines of letters on white.
  kEdges,   // Tilted patches of flat colour.
  kPhoto,   // Soft shapes with ever finer detail.
  kBright,  // The same with every value above zero, for models that take a root or a logarithm of their input.
};

std::string_view picture_name(Picture picture);

// Values run from -1 to 1. Each seed, from 1 on, gives other waves and other print.
// Anything but an NCHW image gets other waves for each kind of picture.
Tensor painted(Picture picture, const TensorType& type, uint32_t seed);

}  // namespace pdopt
