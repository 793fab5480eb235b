// Convolutions and matrix products.
#include <algorithm>

#include "engine/steps/chain_builder.h"
#include "engine/steps/steps.h"

namespace pdopt::engine {
namespace {

View with_last_axes_swapped(const View& view) {
  Ints order = iota(rank(view.shape()));
  std::swap(order.back(), order[order.size() - 2]);
  return permuted(view, order);
}

// An operand of a product as a batch of matrices, after its transposition.
View matrices_of(Planner& planner, const Node& node, bool is_left) {
  const View& view = planner.view(node.op.input(is_left ? SlotName("X") : "Y"));
  if (rank(view.shape()) == 1) return *reshaped(view, is_left ? Shape{1, view.shape()[0]} : Shape{view.shape()[0], 1});
  return node.attrs().get_or(is_left ? attr::trans_x : attr::trans_y, false) ? with_last_axes_swapped(view) : view;
}

void plan_product_by_weight(Planner& planner, Node& node, const PackedLayer& layer) {
  View x = matrices_of(planner, node, true);
  const Layout of_x = Layout::plain(rank(x.shape()), rank(x.shape()) - 1);
  if (!as_rows(x, of_x)) x = planner.arranged(x, of_x.order);
  const int64_t result_rank = rank(planner.shape(node.op.result()));
  const kernels::Index rows = to_index(of_x.rows(x.shape()));
  const kernels::Workload work = kernels::product_workload(rows, layer.matrix->packed());
  planner.reserve_scratch(work.scratch);
  planner.add_step([&layer, rows, work, in = planner.place_rows(x, of_x),
                    ending = plan_ending(planner, node.op.result(), Layout::plain(result_rank, result_rank - 1))](
                       Frame& frame) mutable {
    const kernels::Packed weights = layer.matrix->packed();
    const kernels::Finish finish = ending.chain.finish(frame, layer.bias);
    frame.share(work, [&](kernels::Tasks tasks, float* scratch) {
      kernels::multiply(frame[in], rows, weights, finish, frame[ending.out], tasks, scratch);
    });
    return kOk;
  });
}

// The offset of each matrix of a batch.
std::vector<kernels::Index> matrix_offsets(const View& view, const Shape& batch) {
  Shape shape = batch;
  shape.insert(shape.end(), view.shape().end() - 2, view.shape().end());
  const Ints strides = broadcast(view, shape).strides;
  std::vector<kernels::Index> offsets(element_count(batch));
  for (size_t i = 0; i < offsets.size(); ++i) {
    for (int64_t axis = rank(batch), rest = i; axis-- > 0; rest /= batch[axis])
      offsets[i] += to_index(rest % batch[axis] * strides[axis]);
  }
  return offsets;
}

// As in attention. A task is one pair of matrices, of which the right one is packed first.
void plan_product_of_tensors(Planner& planner, Node& node) {
  View x = matrices_of(planner, node, true);
  const View y = matrices_of(planner, node, false);
  if (x.shape().back() > 1 && x.strides.back() != 1) x = planner.arranged(x, iota(rank(x.shape())));
  const auto batch_of = [](const View& view) { return Shape(view.shape().begin(), view.shape().end() - 2); };
  const Shape batch = *broadcast_shapes(batch_of(x), batch_of(y));
  const auto second_last = [](const Ints& numbers) { return to_index(numbers[numbers.size() - 2]); };
  const kernels::Index rows = second_last(x.shape());
  const kernels::Unpacked right{nullptr, to_index(y.shape().back()), to_index(y.strides.back()), second_last(y.shape()),
                                second_last(y.strides)};
  const kernels::Workload work{to_index(element_count(batch)), kernels::packed_size(right.rows, right.columns)};
  planner.reserve_scratch(work.scratch);
  const int64_t result_rank = rank(planner.shape(node.op.result()));
  const int64_t column_axes = rank(planner.shape(node.op.input("Y"))) > 1 ? 1 : 0;
  planner.add_step([=, from_x = matrix_offsets(x, batch), from_y = matrix_offsets(y, batch),
                    left = PlacedRows{planner.place(x), second_last(x.strides)},
                    right_place = PlacedRows{planner.place(y)}, zeros = padded_bias(nullptr, right.columns),
                    ending = plan_ending(planner, node.op.result(),
                                         Layout::plain(result_rank, result_rank - column_axes))](Frame& frame) mutable {
    const kernels::Chain chain = ending.chain.bind(frame);
    const kernels::Output out = frame[ending.out];
    frame.share(work, [&](kernels::Tasks tasks, float* scratch) {
      const kernels::Packed packed{scratch, right.rows, right.columns};
      for (kernels::Index i = tasks.begin; i < tasks.end; ++i) {
        kernels::Unpacked matrix = right;
        matrix.values = frame[right_place].data + from_y[i];
        if (i == tasks.begin || from_y[i] != from_y[i - 1]) kernels::pack(matrix, scratch);
        kernels::multiply(frame[left].from(0, from_x[i]), rows, packed, {zeros.floats().data()}, out.from(i * rows),
                          kernels::product_workload(rows, packed).all());
        kernels::apply_chain(chain, out, out, {i * rows, rows, 0, right.columns});
      }
    });
    return kOk;
  });
}

}  // namespace

bool plan_convolution(Planner& planner, Node& node) {
  const PackedLayer* layer = planner.packed(node.op);
  if (!layer) return false;
  const Shape& shape = planner.shape(node.op.result());
  const kernels::Convolution convolution = layer->filter->sized(node.call(), shape);
  const kernels::Workload work = layer->filter->method().workload(convolution);
  planner.reserve_scratch(work.scratch);
  const Layout pixels = Layout::pixels(rank(shape));
  const PlacedRows in = planner.place_rows(planner.in_layout(node.op.input(), pixels), pixels);
  planner.add_step([=, ending = plan_ending(planner, node.op.result(), pixels)](Frame& frame) mutable {
    const kernels::Finish finish = ending.chain.finish(frame, layer->bias);
    frame.share(work, [&](kernels::Tasks tasks, float* scratch) {
      layer->filter->method().run(convolution, frame[in], finish, frame[ending.out], tasks, scratch);
    });
    return kOk;
  });
  return true;
}

bool plan_product(Planner& planner, Node& node) {
  if (const PackedLayer* layer = planner.packed(node.op)) {
    plan_product_by_weight(planner, node, *layer);
    return true;
  }
  if (!node.op.is(ops::matmul_v2) || planner.type(node.op.input("Y")).dtype != DType::kFloat32) return false;
  plan_product_of_tensors(planner, node);
  return true;
}

}  // namespace pdopt::engine
