// The attributes that ops have, each with its type and with the name that Paddle gives it.
#pragma once

#include "ir/attributes.h"

namespace pdopt::attr {

inline constexpr AttributeKey<bool> adaptive{"adaptive"};
inline constexpr AttributeKey<bool> adds{"adds"};
inline constexpr AttributeKey<bool> align_corners{"align_corners"};
inline constexpr AttributeKey<bool> aligned{"aligned"};
inline constexpr AttributeKey<bool> approximate{"approximate"};
inline constexpr AttributeKey<bool> bias_after_scale{"bias_after_scale"};
inline constexpr AttributeKey<bool> box_normalized{"box_normalized"};
inline constexpr AttributeKey<bool> ceil_mode{"ceil_mode"};
inline constexpr AttributeKey<bool> centres_one{"centres_one"};
inline constexpr AttributeKey<bool> clip{"clip"};
inline constexpr AttributeKey<bool> exclusive{"exclusive"};
inline constexpr AttributeKey<bool> flatten_to_2d{"flatten_to_2d"};
inline constexpr AttributeKey<bool> flatten{"flatten"};
inline constexpr AttributeKey<bool> flip{"flip"};
inline constexpr AttributeKey<bool> global_pooling{"global_pooling"};
inline constexpr AttributeKey<bool> is_bidirec{"is_bidirec"};
inline constexpr AttributeKey<bool> keep_dim{"keep_dim"};
inline constexpr AttributeKey<bool> keepdims{"keepdims"};
inline constexpr AttributeKey<bool> largest{"largest"};
inline constexpr AttributeKey<bool> min_max_aspect_ratios_order{"min_max_aspect_ratios_order"};
inline constexpr AttributeKey<bool> normalized{"normalized"};
inline constexpr AttributeKey<bool> ratio_from_size{"ratio_from_size"};
inline constexpr AttributeKey<bool> reduce_all{"reduce_all"};
inline constexpr AttributeKey<bool> reverse{"reverse"};
inline constexpr AttributeKey<bool> to_even{"to_even"};
inline constexpr AttributeKey<bool> trans_x{"trans_x"};
inline constexpr AttributeKey<bool> trans_y{"trans_y"};
inline constexpr AttributeKey<bool> use_gaussian{"use_gaussian"};

inline constexpr AttributeKey<int64_t> align_mode{"align_mode"};
inline constexpr AttributeKey<int64_t> axis{"axis"};
inline constexpr AttributeKey<int64_t> background_label{"background_label"};
inline constexpr AttributeKey<int64_t> batch{"batch"};
inline constexpr AttributeKey<int64_t> begin_norm_axis{"begin_norm_axis"};
inline constexpr AttributeKey<int64_t> downscale_factor{"downscale_factor"};
inline constexpr AttributeKey<int64_t> dtype{"dtype"};
inline constexpr AttributeKey<int64_t> groups{"groups"};
inline constexpr AttributeKey<int64_t> group{"group"};
inline constexpr AttributeKey<int64_t> hidden_size{"hidden_size"};
inline constexpr AttributeKey<int64_t> input_axis{"input_axis"};
inline constexpr AttributeKey<int64_t> input_dim_idx{"input_dim_idx"};
inline constexpr AttributeKey<int64_t> keep_top_k{"keep_top_k"};
inline constexpr AttributeKey<int64_t> k{"k"};
inline constexpr AttributeKey<int64_t> nms_top_k{"nms_top_k"};
inline constexpr AttributeKey<int64_t> num_layers{"num_layers"};
inline constexpr AttributeKey<int64_t> num{"num"};
inline constexpr AttributeKey<int64_t> out_dtype{"out_dtype"};
inline constexpr AttributeKey<int64_t> output_dim_idx{"output_dim_idx"};
inline constexpr AttributeKey<int64_t> pooled_height{"pooled_height"};
inline constexpr AttributeKey<int64_t> pooled_width{"pooled_width"};
inline constexpr AttributeKey<int64_t> sampling_ratio{"sampling_ratio"};
inline constexpr AttributeKey<int64_t> start_axis{"start_axis"};
inline constexpr AttributeKey<int64_t> state_axis{"state_axis"};
inline constexpr AttributeKey<int64_t> stop_axis{"stop_axis"};
inline constexpr AttributeKey<int64_t> upscale_factor{"upscale_factor"};

inline constexpr AttributeKey<double> alpha{"alpha"};
inline constexpr AttributeKey<double> beta{"beta"};
inline constexpr AttributeKey<double> bias{"bias"};
inline constexpr AttributeKey<double> end{"end"};
inline constexpr AttributeKey<double> epsilon{"epsilon"};
inline constexpr AttributeKey<double> factor{"factor"};
inline constexpr AttributeKey<double> gaussian_sigma{"gaussian_sigma"};
inline constexpr AttributeKey<double> max{"max"};
inline constexpr AttributeKey<double> min{"min"};
inline constexpr AttributeKey<double> nms_eta{"nms_eta"};
inline constexpr AttributeKey<double> nms_threshold{"nms_threshold"};
inline constexpr AttributeKey<double> offset{"offset"};
inline constexpr AttributeKey<double> pad_value{"pad_value"};
inline constexpr AttributeKey<double> post_threshold{"post_threshold"};
inline constexpr AttributeKey<double> scale{"scale"};
inline constexpr AttributeKey<double> score_threshold{"score_threshold"};
inline constexpr AttributeKey<double> slope{"slope"};
inline constexpr AttributeKey<double> spatial_scale{"spatial_scale"};
inline constexpr AttributeKey<double> start{"start"};
inline constexpr AttributeKey<double> step_h{"step_h"};
inline constexpr AttributeKey<double> step_w{"step_w"};
inline constexpr AttributeKey<double> step{"step"};
inline constexpr AttributeKey<double> threshold{"threshold"};
inline constexpr AttributeKey<double> value{"value"};

inline constexpr AttributeKey<std::string> code_type{"code_type"};
inline constexpr AttributeKey<std::string> mode{"mode"};
inline constexpr AttributeKey<std::string> padding_algorithm{"padding_algorithm"};
inline constexpr AttributeKey<std::string> padding_mode{"padding_mode"};
inline constexpr AttributeKey<std::string> pooling_type{"pooling_type"};

inline constexpr AttributeKey<Ints> axes{"axes"};
inline constexpr AttributeKey<Ints> decrease_axis{"decrease_axis"};
inline constexpr AttributeKey<Ints> densities{"densities"};
inline constexpr AttributeKey<Ints> dilations{"dilations"};
inline constexpr AttributeKey<Ints> dim{"dim"};
inline constexpr AttributeKey<Ints> ends{"ends"};
inline constexpr AttributeKey<Ints> ksize{"ksize"};
inline constexpr AttributeKey<Ints> order{"axis"};
inline constexpr AttributeKey<Ints> output_padding{"output_padding"};
inline constexpr AttributeKey<Ints> output_size{"output_size"};
inline constexpr AttributeKey<Ints> paddings{"paddings"};
inline constexpr AttributeKey<Ints> repeat_times{"repeat_times"};
inline constexpr AttributeKey<Ints> sections{"sections"};
inline constexpr AttributeKey<Ints> shape{"shape"};
inline constexpr AttributeKey<Ints> size{"size"};
inline constexpr AttributeKey<Ints> starts{"starts"};
inline constexpr AttributeKey<Ints> strides{"strides"};

inline constexpr AttributeKey<Floats> aspect_ratios{"aspect_ratios"};
inline constexpr AttributeKey<Floats> fixed_ratios{"fixed_ratios"};
inline constexpr AttributeKey<Floats> fixed_sizes{"fixed_sizes"};
inline constexpr AttributeKey<Floats> max_sizes{"max_sizes"};
inline constexpr AttributeKey<Floats> min_sizes{"min_sizes"};
inline constexpr AttributeKey<Floats> scales{"scale"};
inline constexpr AttributeKey<Floats> variance{"variance"};
inline constexpr AttributeKey<Floats> variances{"variances"};

}  // namespace pdopt::attr
