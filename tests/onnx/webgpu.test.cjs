// The report names the nodes that ONNX Runtime Web's WebGPU provider leaves to the CPU.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { root } = require('../support/index.cjs');
const { exportOnnx } = require('../support/onnx-runtime.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const read = (path) => readFileSync(join(root, path), 'utf8');
const exported = (...ops) =>
  exportOnnx({ files: pdmodelFiles({ inputs: { x: { dtype: 'float32', shape: [1, 8] } }, ops, outputs: ['y'] }) });

test('our list of what runs on the GPU is part of its own', () => {
  const theirs = read('node_modules/onnxruntime-web/docs/webgpu-operators.md').match(/(?<=^\| )\w+(?= \| ai\.onnx)/gm);
  const ours = read('src/onnx/write/webgpu.cpp')
    .match(/kOnGpu =([^;]*);/)[1]
    .match(/\w+/g);
  expect(ours.filter((type) => !theirs.includes(type))).toEqual(['Identity']);
});

test('a node with no kernel there is named', async () => {
  const { report } = await exported(['top_k_v2', { X: 'x' }, { Out: 'y', Indices: 'i' }, { k: 2 }]);
  expect(report.diagnostics).toMatchObject([{ id: 'webgpu-fallback', severity: 'info', values: { ops: ['TopK'] } }]);
});

test('a bound of one number becomes a Clip, which has a kernel', async () => {
  const bound = ['fill_constant', {}, 'bound', { shape: [], value: 0.5 }];
  const { report } = await exported(bound, ['elementwise_max', { X: 'x', Y: 'bound' }, 'y']);
  expect(report.after.opCounts).toEqual({ Clip: 1 });
  expect(report.diagnostics).toEqual([]);
});
