// What the report says became of each op.
const { optimize } = require('../../dist/node.cjs');
const { ModelBuilder, modelOf } = require('../support/index.cjs');

/** A line for each op of the input. */
async function recordOf(input, options) {
  const { nodes } = (await optimize(input, { ...options, nodes: true })).report.before;
  const line = ({ type, fate: { kind, into, pass } }) =>
    [type, kind, into !== undefined && `into ${nodes[into].type}`, pass && `by ${pass}`].filter(Boolean).join(' ');
  return nodes.map(line);
}

test('ops are kept, removed, folded or fused, each by its pass', async () => {
  const input = modelOf((b, x) => {
    b.op('sigmoid', x);
    const bias = b.op('scale', b.weight([1, 4, 1, 1]), { scale: 2 });
    return b.op('relu', b.op('assign', b.op('elementwise_add', { X: x, Y: bias })));
  });
  expect(await recordOf(input)).toEqual([
    'conv2d kept',
    'sigmoid removed by remove-dead-ops',
    'scale folded by fold-constants',
    'elementwise_add fused into conv2d by fold-into-producer',
    'assign removed by remove-identities',
    'relu fused into conv2d by fuse-activations',
  ]);
});

test.each(['paddlejs', 'onnx'])('in %s, a bias is fused into its matrix product', async (format) => {
  const input = modelOf((b, x) =>
    b.op('elementwise_add', { X: b.op('matmul_v2', { X: x, Y: b.weight([8, 5]) }), Y: b.weight([5]) }),
  );
  expect((await recordOf(input, { format })).slice(1)).toEqual([
    'matmul_v2 kept by fold-into-producer',
    'elementwise_add fused into matmul_v2 by fold-into-producer',
  ]);
});

test('an op that is fused twice over is part of the one that was written', async () => {
  const input = modelOf((b, x) => b.op('scale', b.op('scale', b.op('sigmoid', x), { scale: 2 }), { scale: 3 }));
  expect((await recordOf(input)).slice(1)).toEqual([
    'sigmoid fused into conv2d by fuse-activations',
    'scale fused into conv2d by simplify-scales',
    'scale fused into conv2d by fuse-activations',
  ]);
});

test('the ops that a lowering makes all name the op that they stand for', async () => {
  const input = modelOf((b, x) => b.op('swish', x));
  const { before, after } = (await optimize(input, { nodes: true, inputShape: [1, 3, 12, 16] })).report;
  expect(before.nodes[1].fate).toEqual({ kind: 'kept', pass: 'lower-activations' });
  expect(after.nodes.map(({ origin }) => origin)).toEqual([0, 1, 1]);
});

test('a model that ends in suppression has the detections as its output', async () => {
  const b = new ModelBuilder([1, 1, 6, 4]);
  const BBoxes = b.op('reshape2', b.input, { shape: [1, 6, 4] });
  const Scores = b.op('reshape2', b.op('sigmoid', b.input), { shape: [1, 4, 6] });
  const rows = b.op('multiclass_nms', { BBoxes, Scores }, { nms_top_k: 5, keep_top_k: 5 });
  const { before, after } = (await optimize(b.finish(rows), { nodes: true })).report;
  expect(after.outputs).toEqual([{ name: rows, dtype: 'float32', shape: [-1, 6] }]);
  expect(before.nodes.at(-1).fate).toEqual({ kind: 'kept' });
});
