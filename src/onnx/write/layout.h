// Moving values about, and computing with sizes. A size is an int64 tensor of one value; a list of sizes has rank 1.
#pragma once

#include "onnx/write/network.h"

namespace pdopt::onnx {

// A constant if the size is fixed.
Wire size_of(Wire x, int64_t axis);
// The sizes of the axes [begin, end).
Wire sizes_of(Wire x, int64_t begin, int64_t end);
Wire shape_of(Wire x);
// 0, 1, ..., count - 1.
Wire positions(Wire count);

// As in Paddle, 0 keeps a size and -1 takes what is left.
Wire reshape(Wire x, const Ints& shape);
Wire reshape(Wire x, Wire shape);
Wire squeeze(Wire x, const Ints& axes);
// The axes count in the result.
Wire unsqueeze(Wire x, const Ints& axes);
Wire transpose(Wire x, const Ints& order);
Wire expand(Wire x, Wire shape);

inline constexpr int64_t kToTheEnd = INT64_MAX;
Wire slice(Wire x, int64_t axis, int64_t start, int64_t end);
Wire gather(Wire x, int64_t axis, Wire index);
// The `count` largest or smallest values along an axis, in order, and their positions. Of equal ones the first wins.
Wires top_k(Wire x, int64_t axis, Wire count, bool largest = true);
// The positions along the first axis at which `mask`, a list, holds.
Wire compress(Wire x, Wire mask);
Wire concat(const Wires& parts, int64_t axis);
Wires split(Wire x, int64_t axis, const Ints& sizes);
// `margins` lists what goes before each axis, and then what goes after each.
Wire pad(Wire x, Wire margins, double filler);

}  // namespace pdopt::onnx
