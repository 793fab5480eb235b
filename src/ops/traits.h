// What passes, targets and checks may assume of an op. Each op lists its traits in its definition.
#pragma once

#include <cstdint>

namespace pdopt {

enum class Trait : uint32_t {
  kNone = 0,

  // How results come from inputs.
  kPointwise = 1 << 0,        // Each value of X alone gives one value.
  kBroadcasts = 1 << 1,       // The same over several inputs, which broadcast as in NumPy.
  kReshapes = 1 << 2,         // The same values in the same order. Needs no kernel.
  kMoves = 1 << 3,            // Copies values without looking at them.
  kInFloat32 = 1 << 4,        // Computed in float32 whatever the element type.
  kReadsOnlyShapes = 1 << 5,  // Never looks at the values of its inputs.
  kSizeFromValues = 1 << 6,   // The size of a result depends on the values of the inputs.
  kJumps = 1 << 7,            // The slightest change of an input can change a result by much.
  kChooses = 1 << 8,          // Its results are a choice among its inputs: a class, the best boxes.

  kIsRandom = 1 << 9,  // Gives other values each time, so two of them are not alike.

  // How it treats shapes.
  kHasChannels = 1 << 10,     // Axis 1 holds channels. A file may put them last, and the importer then transposes.
  kFreeOfSizes = 1 << 11,     // Means the same at any height and width, even after folding and lowering.
  kKeepsSizes = 1 << 12,      // Sizes that go in come out as sizes, so they can stay int64 or symbols.
  kIdleIfSameType = 1 << 13,  // Gives X back whenever its result has the type and the shape of X.

  // Families, whose members share their slots and attributes.
  kLayer = 1 << 14,          // Sums of products: convolutions and matrix products.
  kConvolves = 1 << 15,      // With a Filter and an optional Bias.
  kResizes = 1 << 16,        // The two common resizes of images.
  kFills = 1 << 17,          // With the attribute `value`.
  kReduces = 1 << 18,        // Along the axes `dim`.
  kFindsPosition = 1 << 19,  // arg_max and arg_min.
  kMakesPriors = 1 << 20,    // The prior boxes of an SSD.
  kRecurrentStep = 1 << 21,  // The ops that Paddle.js unrolls an LSTM into.
  kOwnsBlocks = 1 << 22,     // Loops and branches.
  kTransposed = 1 << 23,     // A convolution that spreads each value over a window.
  kSuppresses = 1 << 24,     // Gives rows of detections, their indexes and their counts.
};

constexpr Trait operator|(Trait a, Trait b) {
  return static_cast<Trait>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

// Whether the two sets have a trait in common.
constexpr bool overlap(Trait a, Trait b) { return (static_cast<uint32_t>(a) & static_cast<uint32_t>(b)) != 0; }

}  // namespace pdopt
