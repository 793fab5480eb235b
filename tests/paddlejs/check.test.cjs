// `check`, and the refusals of `optimize`. tests/browser holds both to the real runtime.
const { check, inspect, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, errorsOf, modelOf } = require('../support/index.cjs');
const { idsOf } = require('../support/optimized.cjs');

const SHAPE = [1, 4, 6, 8];

function recorded(build) {
  const input = modelOf(build);
  input.model.vars.conv2d_0 = { name: 'conv2d_0', shape: SHAPE };
  return input;
}

test('a sound model gets no diagnostic, and its costs', async () => {
  const input = recorded((b, x) => b.op('relu', x, {}, SHAPE));
  expect(await check(input)).toEqual({ ok: true, shaders: 2, gpuBytes: 2 * 192 * 16, diagnostics: [] });
  expect(await inspect({ model: input.model })).toMatchObject({
    ops: 2,
    weightBytes: 432,
    opCounts: { conv2d: 1, relu: 1 },
  });
});

test.each([
  ['scale', (b, x) => b.op('scale', b.op('cast', x, { out_dtype: 2 }, SHAPE), { scale: 2.5 }, SHAPE), /integers/],
  ['concat', (b, x) => b.op('concat', { X: Array(7).fill(x) }, { axis: 1 }, [1, 28, 6, 8]), /names collide/],
])('a %s that the runtime gets wrong fails, and optimize says that the answer changes', async (op, build, reason) => {
  const fault = { id: 'runtime-wrong', op, message: expect.stringMatching(reason), fixable: true };
  expect((await check(recorded(build))).diagnostics[0]).toMatchObject(fault);
  expect(idsOf((await optimize(recorded(build))).report)).toContain('answer-changes');
});

test('every fault is listed, with whether optimize mends it', async () => {
  const input = recorded((b, x) =>
    b.op('sin', b.op('softmax', b.op('swish', x, {}, SHAPE), { axis: 2 }, SHAPE), {}, SHAPE),
  );
  const { ok, diagnostics } = await check(input);
  expect(ok).toBe(false);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toMatchObject([
    { id: 'runtime-refuses', op: 'swish', fixable: true },
    { id: 'runtime-wrong', op: 'softmax', fixable: true },
    { id: 'runtime-refuses', op: 'sin', fixable: false },
  ]);
});

test.each(['softmax', 'tanh'])('%s is a warning until the values upset it', async (type) => {
  const scaled = (scale) => recorded((b, x) => b.op(type, b.op('scale', x, { scale }, SHAPE), {}, SHAPE));
  expect(await check(scaled(2))).toMatchObject({
    ok: true,
    diagnostics: [{ id: 'runtime-fragile', severity: 'warning' }],
  });
  const { ok, diagnostics } = await check(scaled(900));
  expect([ok, diagnostics[0]]).toMatchObject([false, { id: 'runtime-wrong', op: type }]);
  const mended = await check({ files: (await optimize(scaled(900))).files });
  expect(mended.diagnostics.filter(({ id }) => id.startsWith('runtime-'))).toEqual([]);
});

test('the report says when the answer changes', async () => {
  const { report } = await optimize(
    recorded((b, x) => b.op('matmul', { X: x, Y: b.weight([1, 4, 8, 8]) }, { alpha: 2 }, SHAPE)),
  );
  expect(report.diagnostics).toMatchObject([{ id: 'answer-changes', severity: 'warning', op: 'matmul' }]);
  expect(idsOf((await optimize(recorded((b, x) => b.op('relu', x, {}, SHAPE)))).report)).toEqual([]);
});

test('what cannot be lowered is listed at once, with a cut that works', async () => {
  const input = recorded((b, x) =>
    b.op('elementwise_add', { X: b.op('sin', b.op('relu', x)), Y: b.op('my_op', x, {}, SHAPE) }),
  );
  const errors = await errorsOf(optimize(input));
  expect(errors).toMatchObject([
    { id: 'unsupported-op', op: 'sin' },
    { id: 'unsupported-op', op: 'my_op', hint: expect.stringContaining('allowOp: ["my_op"]') },
  ]);
  const outputs = errors[0].remedies.find(({ options }) => options.outputs).options.outputs;
  expect((await optimize(input, { outputs, verify: true })).model.multiOutputs).toHaveLength(2);
});

test('a tensor that fits no texture is refused rather than written', async () => {
  const b = new ModelBuilder([1, 1, 2, 2]);
  const input = b.finish(b.op('matmul_v2', { X: b.input, Y: b.weight([2, 4099]) }));
  expect((await errorsOf(optimize(input)))[0]).toMatchObject({
    id: 'unsupported-op',
    message: expect.stringContaining('texture'),
  });
});

test('a graph whose weights would take 400 MB is checked without them', async () => {
  const shape = [1, 1, 1, 2048];
  const b = new ModelBuilder(shape);
  let X = b.input;
  for (let layer = 0; layer < 24; layer++) {
    const Y = `w${layer}`;
    b.vars[Y] = { name: Y, shape: [2048, 2048], persistable: true };
    X = b.op('matmul_v2', { X, Y }, {}, shape);
  }
  const { diagnostics } = await check({ model: { ...b.finish(b.op('swish', X, {}, shape)).model, chunkNum: 1 } });
  expect(diagnostics).toMatchObject([{ op: 'swish', fixable: true }]);
});
