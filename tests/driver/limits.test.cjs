// Each limit of docs/limits.md, on the command line, under a cap on memory and time.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { ModelBuilder, filesOf, modelOf, root, scratchFolder } = require('../support/index.cjs');

const WASM_PAGES = (512 * 2 ** 20) / 65536;

function capped(command, files, prepare = () => {}) {
  const folder = scratchFolder(files);
  prepare(folder);
  const args = command === 'optimize' ? [folder, '-o', scratchFolder()] : [command, folder];
  const caps = [`--wasm-max-mem-pages=${WASM_PAGES}`, '--max-old-space-size=256'];
  const { stdout } = spawnSync(process.execPath, [...caps, join(root, 'dist/cli.js'), ...args, '--json'], {
    timeout: 60_000,
  });
  return JSON.parse(stdout);
}

const tiled = (repeats) => (b, x) => b.op('tile', x, { repeat_times: repeats });
const slowPool = (b, x) => b.op('pool2d', tiled([1, 1, 300, 300])(b, x), { ksize: [900, 900], pooling_type: 'max' });
// Each is lowered to a slice for every position.
const longFlips = (b, x) =>
  Array.from({ length: 20 }).reduce(
    (y) => b.op('flip', y, { axis: [3] }),
    b.op('tile', b.op('reshape2', x, { shape: [1, 1, 1, 192] }), { repeat_times: [1, 1, 1, 256] }),
  );
const withWeight = (shape) => {
  const input = modelOf((_, x) => x);
  input.model.vars.large = { name: 'large', shape, persistable: true };
  return filesOf(input);
};

test.each([
  [
    'the size of the graph file',
    /268435456/,
    'optimize',
    () => ({ 'model.json': '{' }),
    (folder) => fs.truncateSync(join(folder, 'model.json'), 2 ** 28 + 1),
  ],
  ['weights', /1073741824/, 'optimize', () => withWeight([2 ** 15, 2 ** 14])],
  ['nesting', /64 levels/, 'optimize', () => ({ 'model.json': `{"ops":${'['.repeat(1e6)}` })],
  ['ops', /1000000/, 'optimize', () => ({ 'model.json': `{"vars":{},"ops":[${'{},'.repeat(1e6)}{}]}` })],
  [
    'attributes',
    /1001 attributes/,
    'optimize',
    () => filesOf(modelOf((b, x) => b.op('relu', x, { ...Array(1001).fill(0) }))),
  ],
  ['dimensions', /10 dimensions/, 'optimize', () => filesOf(modelOf(tiled(Array(10).fill(1))))],
  ['values', /2147483647/, 'optimize', () => filesOf(modelOf(tiled([1e3, 1e3, 1e3, 1e3])))],
  ['evaluation memory', /1073741824/, 'run', () => filesOf(modelOf(tiled([1, 2e3, 1e3, 1])))],
  ['evaluation work', /steps; the limit is 1e\+12/, 'run', () => filesOf(modelOf(slowPool))],
  ['added ops', /more than 500000 ops/, 'optimize', () => filesOf(modelOf(longFlips))],
])('%s', (_, message, command, files, prepare = undefined) => {
  expect(capped(command, files(), prepare).diagnostics).toMatchObject([
    { id: 'limit-exceeded', message: expect.stringMatching(message) },
  ]);
});

test('a constant that would take too long is not folded', () => {
  const slow = (b, x) => {
    const pooled = b.op('pool2d', b.weight([1, 1, 600, 600]), { ksize: [300, 300], pooling_type: 'max' });
    return b.op('elementwise_add', { X: x, Y: b.op('reduce_sum', pooled, { reduce_all: true }) });
  };
  expect(capped('optimize', filesOf(modelOf(slow))).after.opCounts).toHaveProperty('pool2d');
});

test('check does not evaluate what would take too long, and keeps its warning', () => {
  const { diagnostics } = capped('check', filesOf(modelOf((b, x) => b.op('tanh', slowPool(b, x)))));
  expect(diagnostics).toContainEqual(expect.objectContaining({ id: 'runtime-fragile' }));
});

test.each([
  ['a resize', (b, x) => b.op('bilinear_interp_v2', x, { out_h: 1, out_w: 5e8 })],
  ['an adaptive pool', (b, x) => b.op('pool2d', x, { ksize: [1, 1e6], adaptive: true })],
  ['a circular pad', (b, x) => b.op('pad3d', x, { paddings: [0, 8e7, 0, 0, 0, 0], mode: 'circular' })],
])('%s to a vast size is refused without being lowered', (_, build) => {
  expect(capped('optimize', filesOf(modelOf(build))).diagnostics).toMatchObject([
    { id: 'unsupported-op', message: expect.stringContaining('too large') },
  ]);
});

test('a constant too large to fold is refused without being computed', () => {
  const b = new ModelBuilder();
  const bounds = Object.fromEntries(
    Object.entries({ Start: 0, End: 2e8, Step: 1 }).map(([slot, value]) => [slot, b.weight([1], [value])]),
  );
  const { diagnostics } = capped('optimize', filesOf(b.finish(b.op('range', bounds))));
  expect(diagnostics).toMatchObject([{ id: 'unsupported-op', op: 'range' }]);
});
