#include "onnx/write/mappers/mappers.h"

#include "onnx/write/mappers/family.h"

namespace pdopt::onnx {

Mapper find_mapper(OpType op_type) {
  static const MapperTable table = [] {
    MapperTable mappers;
    for (const auto add :
         {add_activation_mappers,   add_control_flow_mappers,  add_convolution_mappers, add_detection_mappers,
          add_elementwise_mappers,  add_fill_mappers,          add_indexing_mappers,    add_matrix_mappers,
          add_movement_mappers,     add_normalization_mappers, add_ordering_mappers,    add_pooling_mappers,
          add_quantization_mappers, add_recurrent_mappers,     add_reduction_mappers,   add_reshape_mappers,
          add_resize_mappers,       add_sampling_mappers,      add_slicing_mappers,     add_suppression_mappers}) {
      add(mappers);
    }
    return mappers;
  }();
  const auto found = table.find(op_type);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace pdopt::onnx
