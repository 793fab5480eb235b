// What becomes of loops and branches. The oracle's programs hold their answers to Paddle's.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { errorsOf } = require('../support/index.cjs');
const { exportOnnx, runOnnx } = require('../support/onnx-runtime.cjs');
const { pdmodelFiles } = require('../support/paddle-pdmodel.cjs');

const X = { dtype: 'float32', shape: [1, 3] };
const sample = Float32Array.of(1, 2, 3);
const number = (name, value) => ['fill_constant', {}, name, { shape: [1], value, dtype: 5 }];
const valuesOf = ({ outputs }) => outputs.map(({ data }) => [...data]);

/** Doubles `doubled` and squares `squared` while `i` is below `turns`. */
function loop({ turns, step = 1 }) {
  const test = ['less_than', { X: 'i', Y: 'turns' }, 'goes_on'];
  const ops = [
    number('i', 0),
    turns === 'computed' ? ['reduce_max', { X: 'x' }, 'turns', { dim: [1] }] : number('turns', turns),
    ['assign', { X: 'x' }, 'doubled'],
    ['assign', { X: 'x' }, 'squared'],
    test,
    ['while', { Condition: 'goes_on' }, {}, { sub_block: 1 }],
  ];
  const body = [
    ['scale', { X: 'doubled' }, 'twice', { scale: 2 }],
    ['assign', { X: 'twice' }, 'doubled'],
    ['elementwise_mul', { X: 'squared', Y: 'squared' }, 'squared'],
    ['increment', { X: 'i' }, 'i', { step }],
    test,
  ];
  return { files: pdmodelFiles({ inputs: { x: X }, ops, blocks: [body], outputs: ['doubled', 'squared'] }) };
}

/** Gives x + 1 if `flag` holds, and else what `otherwise` makes of x. */
function branch(otherwise) {
  const when = (Cond, sub_block) => ['conditional_block', { Cond }, {}, { sub_block, is_scalar_condition: true }];
  const ops = [
    when('flag', 1),
    ['logical_not', { X: 'flag' }, 'not'],
    when('not', 2),
    ['cast', { X: 'flag' }, 'mask', { out_dtype: 2 }],
    ['select_input', { X: ['b', 'a'], Mask: 'mask' }, 'y'],
  ];
  const blocks = [[['scale', { X: 'x' }, 'a', { bias: 1 }]], [[otherwise, { X: 'x' }, 'b']]];
  const inputs = { x: X, flag: { dtype: 'bool', shape: [1] } };
  return { files: pdmodelFiles({ inputs, types: { b: X }, ops, blocks, outputs: ['y'] }) };
}

test('a loop runs as often as its input says', async () => {
  const model = loop({ turns: 'computed' });
  const expected = [
    [8, 16, 24],
    [1, 256, 6561],
  ];
  expect(valuesOf(await evaluate(model, { sample }))).toEqual(expected);
  const { runs } = await runOnnx((await exportOnnx(model)).model, [[{ ...X, data: sample }]]);
  expect(valuesOf({ outputs: runs[0] })).toEqual(expected);
});

test('a cut at one result of a loop drops what only the others need', async () => {
  const counts = async (outputs) => (await exportOnnx(loop({ turns: 'computed' }), { outputs })).report.after.opCounts;
  expect(await counts(undefined)).toMatchObject({ Loop: 1, Mul: 2 });
  expect(await counts(['doubled'])).toMatchObject({ Loop: 1, Mul: 1 });
});

test('a cut inside a loop says what can be cut at', async () => {
  const [{ id, message, hint }] = await errorsOf(exportOnnx(loop({ turns: 3 }), { outputs: ['twice'] }));
  expect(id).toBe('undefined-tensor');
  expect(`${message} ${hint}`).toMatch(/inside a block of while.*doubled/);
});

test('an endless loop is a diagnostic', async () => {
  const [{ id }] = await errorsOf(evaluate(loop({ turns: 3, step: 0 }), { sample }));
  expect(id).toBe('endless-loop');
});

test('for Paddle.js a loop of up to 64 known turns is unrolled, and any other is refused', async () => {
  const { files } = await optimize(loop({ turns: 64 }), { outputs: ['doubled'] });
  expect(valuesOf(await evaluate({ files }, { sample }))).toEqual([[2 ** 64, 2 ** 65, 3 * 2 ** 64]]);
  for (const turns of [65, 'computed']) {
    expect((await errorsOf(optimize(loop({ turns })))).map(({ id }) => id)).toContain('control-flow');
  }
});

test('a branch on a constant is inlined, and the other way is not even read', async () => {
  const model = branch('custom');
  const { files, report } = await optimize(model, { inputValues: { flag: [1] } });
  expect(report.after.opCounts).toEqual({ scale: 1 });
  expect(valuesOf(await evaluate({ files }, { sample }))).toEqual([[2, 3, 4]]);
  expect(await errorsOf(exportOnnx(model))).toMatchObject([{ id: 'unsupported-op', op: 'custom' }]);
});

test('a block that holds itself, and blocks nested too deeply, are refused', async () => {
  const nest = (sub_block) => ['while', { Condition: 'x' }, {}, { sub_block }];
  const idOf = async (blocks) =>
    (
      await errorsOf(exportOnnx({ files: pdmodelFiles({ inputs: { x: X }, ops: [nest(1)], blocks, outputs: ['x'] }) }))
    )[0].id;
  expect(await idOf([[nest(1)]])).toBe('invalid-model');
  expect(await idOf(Array.from({ length: 9 }, (_, i) => (i < 8 ? [nest(i + 2)] : [])))).toBe('limit-exceeded');
});
