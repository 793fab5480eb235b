// The names of ops' inputs, as Paddle has them.
#pragma once

#include <array>
#include <initializer_list>

#include "base/listed_name.h"
#include "base/word.h"

namespace pdopt {

inline constexpr auto kSlotNames = std::to_array<std::string_view>({
    "Alpha",
    "Anchors",
    "Array",
    "AxesTensor",
    "AxesTensorList",
    "Axis",
    "AxisTensor",
    "BBoxes",
    "BatchSize",
    "BatchSquareSum",
    "BatchSum",
    "BboxDeltas",
    "Bias",
    "Boxes",
    "Captured",
    "Condition",
    "End",
    "EndsTensor",
    "EndsTensorList",
    "ExpandTimes",
    "FactorTensor",
    "Filter",
    "FpnRois",
    "Grid",
    "I",
    "Ids",
    "ImInfo",
    "ImShape",
    "Image",
    "Images",
    "ImgSize",
    "In",
    "InScale",
    "Index",
    "Input",
    "K",
    "KsizeTensor",
    "Label",
    "Logits",
    "M",
    "Mask",
    "Max",
    "Mean",
    "Min",
    "MultiLevelRoIsNum",
    "MultiLevelRois",
    "MultiLevelScores",
    "Num",
    "Offset",
    "Offsets",
    "OffsetsTensor",
    "Operands",
    "OutSize",
    "OutputShape",
    "PadValue",
    "Paddings",
    "PreState",
    "PriorBox",
    "PriorBoxVar",
    "ROIs",
    "RepeatTimes",
    "RepeatsTensor",
    "ResidualData",
    "RoisNum",
    "Scale",
    "ScaleTensor",
    "Scales",
    "Scores",
    "SectionsTensorList",
    "SequenceLength",
    "Shape",
    "ShapeTensor",
    "ShapeTensorList",
    "ShiftsTensor",
    "SizeTensor",
    "SortedSequence",
    "Start",
    "StartsTensor",
    "StartsTensorList",
    "Step",
    "StepsTensorList",
    "Stop",
    "StridesTensor",
    "StridesTensorList",
    "TargetBox",
    "Theta",
    "Updates",
    "Value",
    "ValueTensor",
    "Values",
    "Variance",
    "Variances",
    "Vec",
    "W",
    "Weight",
    "WeightList",
    "X",
    "X1",
    "X2",
    "Y",
    "Z",
    "depth_tensor",
    "expand_shapes_tensor",
    "expand_times_tensor",
    "indices",
    "repeat_times_tensor",
    "value",
    "x",
});

// Written as a string literal, which has to be in the list above.
class SlotName : public Word {
 public:
  constexpr SlotName() = default;
  consteval SlotName(const char* literal) : Word(listed_name(literal, kSlotNames)) {}
  // A file may name any slot.
  static SlotName from_file(Word name) { return SlotName(name); }

  [[gnu::always_inline]] bool operator==(SlotName other) const { return Word::operator==(other); }

 private:
  explicit SlotName(Word name) : Word(name) {}
};

using SlotNames = std::initializer_list<SlotName>;

// The slots of an op's definition, separated by spaces. "Bias?" is optional, "X*" is a list, and "X#" is a list that
// may be empty.
struct SlotSignature {
  consteval SlotSignature(const char* literal = "") : text(literal) {
    for (size_t start = 0; start < text.size();) {
      const std::string_view slot = text.substr(start, text.find(' ', start) - start);
      listed_name(slot.substr(0, slot.find_first_of("?*#")), kSlotNames);
      start += slot.size() + 1;
    }
  }

  std::string_view text;
};

}  // namespace pdopt
