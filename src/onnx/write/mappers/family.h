// Shared by the files that define mappers. Each maps the ops of its namesake in src/ops.
#pragma once

#include <map>

#include "onnx/write/mapping.h"

namespace pdopt::onnx {

// A mapper goes through the positions of an axis one by one only up to here. Past it, a formula does the same.
inline constexpr int64_t kLongestWalk = 1 << 16;

using MapperTable = std::map<OpType, Mapper>;

void add_activation_mappers(MapperTable& table);
void add_control_flow_mappers(MapperTable& table);
void add_convolution_mappers(MapperTable& table);
void add_detection_mappers(MapperTable& table);
void add_elementwise_mappers(MapperTable& table);
void add_fill_mappers(MapperTable& table);
void add_indexing_mappers(MapperTable& table);
void add_matrix_mappers(MapperTable& table);
void add_movement_mappers(MapperTable& table);
void add_normalization_mappers(MapperTable& table);
void add_ordering_mappers(MapperTable& table);
void add_pooling_mappers(MapperTable& table);
void add_quantization_mappers(MapperTable& table);
void add_recurrent_mappers(MapperTable& table);
void add_reduction_mappers(MapperTable& table);
void add_reshape_mappers(MapperTable& table);
void add_resize_mappers(MapperTable& table);
void add_sampling_mappers(MapperTable& table);
void add_slicing_mappers(MapperTable& table);
void add_suppression_mappers(MapperTable& table);

}  // namespace pdopt::onnx
