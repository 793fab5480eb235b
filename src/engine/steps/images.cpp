// Pooling and resizing, with the channels last.
#include <limits>

#include "engine/steps/chain_builder.h"
#include "engine/steps/steps.h"
#include "kernels/pooling.h"
#include "kernels/resizing.h"

namespace pdopt::engine {

bool plan_pool(Planner& planner, Node& node) {
  const Shape& x = planner.shape(node.op.input());
  const Shape& shape = planner.shape(node.op.result());
  const bool averages = node.attrs()[attr::pooling_type] == "avg";
  const auto spans_along = [&](size_t side) {
    std::vector<kernels::Span> spans;
    for (const auto& [begin, end, divisor] : pool_spans(node.attrs(), side, x[2 + side], shape[2 + side]))
      spans.push_back({to_index(begin), to_index(end), averages ? 1 / static_cast<float>(divisor) : 1});
    return spans;
  };
  const kernels::Pooling sizes{averages ? kernels::Reduction::kSum : kernels::Reduction::kLargest,
                               averages ? 0 : std::numeric_limits<float>::lowest(), to_index(x[2]), to_index(x[3]),
                               to_index(x[1])};
  const kernels::Workload work{to_index(shape[0] * shape[2])};
  const Layout pixels = Layout::pixels(4);
  const PlacedRows in = planner.place_rows(planner.in_layout(node.op.input(), pixels), pixels);
  planner.add_step([=, rows = spans_along(0), columns = spans_along(1),
                    ending = plan_ending(planner, node.op.result(), pixels)](Frame& frame) mutable {
    kernels::Pooling pooling = sizes;
    pooling.rows = rows;
    pooling.columns = columns;
    const kernels::Chain chain = ending.chain.bind(frame);
    frame.share(work, [&](kernels::Tasks tasks, float*) {
      kernels::pool(pooling, frame[in], chain, frame[ending.out], tasks);
    });
    return kOk;
  });
  return true;
}

bool plan_resize(Planner& planner, Node& node) {
  const Value* input = node.op.input();
  const Shape& x = planner.shape(input);
  const Shape& shape = planner.shape(node.op.result());
  if (x == shape) {  // Paddle copies then, whatever the scale.
    planner.set_view(node.op.result(), planner.view(input));
    return true;
  }
  const auto taps_along = [&](size_t side) {
    std::vector<kernels::Tap> taps;
    for (const auto& [low, high, weight] : resize_taps(node.op.type, node.attrs(), side, x[2 + side], shape[2 + side]))
      taps.push_back({to_index(low), to_index(high), weight});
    return taps;
  };
  // Planes with few channels are resized as they lie, each as an image of one channel.
  const bool by_planes = x[1] < 4 && is_plain(planner.view(input));
  const Layout layout = by_planes ? Layout::plain(4, 4) : Layout::pixels(4);
  const kernels::Resize sizes{to_index(x[2]), to_index(x[3]), to_index(layout.columns(x))};
  const kernels::Workload work{to_index(layout.rows(shape) / shape[3]), 2 * to_index(shape[3]) * sizes.channels};
  planner.reserve_scratch(work.scratch);
  const PlacedRows in = planner.place_rows(planner.in_layout(input, layout), layout);
  planner.add_step([=, rows = taps_along(0), columns = taps_along(1),
                    ending = plan_ending(planner, node.op.result(), layout)](Frame& frame) mutable {
    kernels::Resize resize = sizes;
    resize.rows = rows;
    resize.columns = columns;
    const kernels::Chain chain = ending.chain.bind(frame);
    frame.share(work, [&](kernels::Tasks tasks, float* scratch) {
      kernels::resize(resize, frame[in], chain, frame[ending.out], tasks, scratch);
    });
    return kOk;
  });
  return true;
}

}  // namespace pdopt::engine
