// Every form of Paddle.js model, and the files that are no model.
const { evaluate, inspect, optimize } = require('../../dist/node.cjs');
const { ModelBuilder, difference, errorsOf, filesOf, modelOf, opTypes } = require('../support/index.cjs');
const { idsOf } = require('../support/optimized.cjs');

/** A convolution, its bias and a leaky_relu, with every shape recorded. `change` edits `{ model, weights }`. */
function plain(change = () => {}) {
  const b = new ModelBuilder();
  const attrs = { strides: [1, 1], paddings: [1, 1], fuse_relu: false };
  const shape = () => [1, 4, 6, 8];
  const conv = b.op('conv2d', { Input: b.input, Filter: b.weight([4, 3, 3, 3]) }, attrs, shape());
  const biased = b.op('elementwise_add', { X: conv, Y: b.weight([4]) }, { axis: 1 }, shape());
  const input = b.finish(b.op('leaky_relu', biased, { alpha: 0.1 }, shape()));
  change(input, new Float32Array(input.weights[0].buffer));
  return input;
}

const answerOf = async (input, options) => (await evaluate(input, options)).outputs[0].data;
const text = (input) => JSON.stringify(input.model);
const withFiles = (changes) => ({ files: { ...filesOf(plain()), ...changes } });

describe('gives the same answer', () => {
  const forms = {
    'vars as a list': () => plain(({ model }) => (model.vars = Object.values(model.vars))),
    'inline weights': () =>
      plain((input, values) => {
        input.model.vars.weight_0.data = values.subarray(0, 108);
        input.model.vars.weight_1.data = [...values.subarray(108)];
        input.model.chunkNum = 0;
        delete input.weights;
      }),
    'chunks cut anywhere': () =>
      plain((input) => (input.weights = [input.weights[0].subarray(0, 50), input.weights[0].subarray(50)])),
    'channels-last weights': () =>
      plain(({ model }, values) => {
        model.dataLayout = 'nhwc';
        values
          .slice(0, 108)
          .forEach((value, i) => (values[i - (i % 27) + (i % 9) * 3 + Math.floor((i % 27) / 9)] = value));
      }),
    'a weight with a numeric name, which JavaScript visits first': () => {
      const input = plain((_, values) => values.set([...values.subarray(108), ...values.subarray(0, 108)]));
      return { files: { ...filesOf(input), 'model.json': text(input).replaceAll('weight_1', '7') } };
    },
    'no batch dimension (2020)': () =>
      plain(({ model }) => {
        delete model.feedShape;
        for (const each of Object.values(model.vars)) if (!each.persistable) each.shape = each.shape.slice(1);
      }),
    'a hyphenated op, the feed last, an input named x and chunk_0.dat (2019)': () => {
      const { model, weights } = plain();
      const [feed, conv, add, activation, fetch] = model.ops;
      const inputs = { ...conv.inputs, Y: add.inputs.Y };
      const fused = {
        type: 'conv2d-elementwise_add-leaky_relu',
        inputs,
        outputs: { Output: activation.outputs.Out },
        'sub-attrs': [conv, add, activation].map(({ attrs }) => attrs),
      };
      const json = JSON.stringify({ ops: [fused, fetch, feed], vars: Object.values(model.vars) });
      return { files: { 'model.json': json.replaceAll('"image"', '"x"'), 'chunk_0.dat': weights[0] } };
    },
    'a BOM, CRLF and NaN': () => {
      const json = JSON.stringify(plain().model, null, 2)
        .replaceAll('\n', '\r\n')
        .replace('{', '{"loss": NaN, "limit": -Infinity,');
      return withFiles({ 'model.json': `\ufeff${json}` });
    },
    'another name, in a folder, beside other JSON': () => {
      const files = {
        '模型/网络.json': text(plain()),
        '模型/chunk_1.dat': plain().weights[0],
        '模型/labels.json': '["猫"]',
        '模型/._网络.json': '\0',
      };
      return { files };
    },
  };

  test.each(Object.keys(forms))('%s', async (name) => {
    const { files, model } = await optimize(forms[name]());
    expect(opTypes(model)).toEqual(['conv2d']);
    expect(difference(await answerOf(plain()), await answerOf({ files }))).toBeLessThan(1e-6);
  });
});

describe('recorded shapes win', () => {
  test('over a stale reshape and a resize without a size', async () => {
    const input = modelOf((b, x) =>
      b.op('reshape2', b.op('bilinear_interp', x, { out_h: -1 }, [1, 4, 9, 10]), { shape: [-1, -1] }, [36, 10]),
    );
    expect((await optimize(input, { verify: true })).report.after.outputs[0].shape).toEqual([36, 10]);
  });

  test('over a pool that is one short', async () => {
    const b = new ModelBuilder([1, 1, 2, 2]);
    const input = b.finish(b.op('pool2d', b.input, { pooling_type: 'max', ksize: [2, 2] }, [1, 1, 2, 2]));
    expect([...(await answerOf(input, { sample: [4, 3, 2, 1] }))]).toEqual([4, 3, 2, 1]);
  });
});

test('our own slice of a corner reads back, though its shape is the end of the whole', async () => {
  const corner = { axes: [0, 1], starts: [0, 0], ends: [1, 1], decrease_axis: [0, 1] };
  const { files } = await optimize(
    modelOf((b, x) => b.op('slice', { Input: x }, corner)),
    { verify: true },
  );
  expect((await evaluate({ files })).outputs[0].shape).toEqual([6, 8]);
});

describe('the input shape', () => {
  const strided = (build) => {
    const b = new ModelBuilder([1, 3, 8, 12]);
    const half = b.op(
      'conv2d',
      { Input: b.input, Filter: b.weight([3, 3, 3, 3]) },
      { strides: [2, 2], paddings: [1, 1] },
      [1, 3, 4, 6],
    );
    return b.finish(build(b, half));
  };
  const resized = (size) => (b, x) =>
    b.op('bilinear_interp_v2', x, { out_h: size[0], out_w: size[1] }, [1, 3, ...size]);
  const shapeAt = async (input, inputShape) =>
    (await optimize(input, { inputShape, verify: true })).report.after.outputs[0].shape;

  test('is asked for when the file does not give it, with the likely value', async () => {
    const input = strided((_, x) => x);
    delete input.model.feedShape;
    delete input.model.vars.image;
    expect(await errorsOf(optimize(input))).toMatchObject([
      { id: 'input-shape-needed', hint: expect.stringContaining('inputShape: [1, 3, 8, 12]') },
    ]);
    expect((await optimize(input, { inputShape: [1, 3, 8, 12] })).model.feedShape).toEqual({ fc: 3, fh: 8, fw: 12 });
    expect(await shapeAt(input, [1, 3, 20, 4])).toEqual([1, 3, 10, 2]);
    expect((await inspect(input)).inputs[0].shape).toEqual([1, 3, 8, 12]);
  });

  test('when it changes, a resize keeps its ratio or follows the earlier tensor, or is named', async () => {
    expect(await shapeAt(strided(resized([16, 24])), [1, 3, 10, 20])).toEqual([1, 3, 20, 40]);
    const skip = strided((b, x) => b.op('elementwise_add', { X: resized([8, 12])(b, x), Y: b.input }));
    expect(await shapeAt(skip, [1, 3, 7, 9])).toEqual([1, 3, 7, 9]);
    expect(await errorsOf(optimize(strided(resized([5, 5])), { inputShape: [1, 3, 16, 16] }))).toMatchObject([
      { id: 'cannot-change-input-shape', op: 'bilinear_interp_v2' },
    ]);
  });

  test.each([
    ['Shape', (b) => b.weight([3], [1, 3, -1])],
    ['ShapeTensor', (b) => [1, 3, -1].map((size) => b.weight([1], [size]))],
  ])('when it changes, a reshape follows though its %s is a weight', async (slot, sizes) => {
    const input = strided((b, x) => b.op('reshape2', { X: x, [slot]: sizes(b) }, {}, [1, 3, 24]));
    expect(await shapeAt(input, [1, 3, 10, 20])).toEqual([1, 3, 50]);
  });

  test('of our own output can change, past the reshape of an operand', async () => {
    const pooled = (b, x) => b.op('pool2d', x, { pooling_type: 'avg', global_pooling: true });
    const input = strided((b, x) => b.op('elementwise_add', { X: x, Y: pooled(b, x) }));
    const { files } = await optimize(input);
    const inputShape = [1, 3, 12, 16];
    const answers = [await evaluate(input, { inputShape }), await evaluate({ files }, { inputShape })];
    expect(answers[1].outputs).toEqual(answers[0].outputs);
  });

  test('when it changes, a reshape passes the change to the right dimension', async () => {
    const input = strided((b, x) => b.op('reshape2', x, { shape: [-1, 12, 2, 3] }, [1, 12, 2, 3]));
    expect(await shapeAt(input, [1, 3, 16, 12])).toEqual([1, 24, 2, 3]);
    expect(await errorsOf(optimize(input, { inputShape: [1, 3, 8, 24] }))).toMatchObject([{ op: 'reshape2' }]);
  });
});

test('chunks are repacked to the size asked for', async () => {
  const input = modelOf((b, x) => b.conv(x, 4, 20));
  const { files, model } = await optimize(input, { chunkSize: 1, verify: true });
  expect(
    Object.values(files)
      .slice(1)
      .map(({ length }) => length),
  ).toEqual([1024, 1024, 1024, 240]);
  expect(model.chunkNum).toBe(4);
});

test('without weights, the result fits the old chunks, and says what was skipped', async () => {
  const input = modelOf((b, x) => {
    b.conv(x, 4, 5);
    const size = b.weight([2], [12, 16]);
    const large = b.op(
      'nearest_interp_v2',
      { X: b.op('scale', x, { scale: 2 }), OutSize: size },
      { align_corners: false },
      [1, 4, 12, 16],
    );
    return b.conv(b.op('concat', { X: [large, b.op('fill_zeros_like', large)] }, { axis: 1 }), 8, 2);
  });
  const { files, report } = await optimize({ model: input.model });
  expect(Object.keys(files)).toEqual(['model.json']);
  expect(idsOf(report)).toContain('graph-only');
  expect(report.passes.find(({ name }) => name === 'fold-into-producer')).toMatchObject({ rewrites: 0, skipped: 1 });
  expect(difference(await answerOf(input), await answerOf({ files: { ...filesOf(input), ...files } }))).toBeLessThan(
    1e-6,
  );
});

describe('bad input is named, and the module works afterwards', () => {
  const chunk = () => plain().weights[0];
  const edited = (change) => plain(({ model }) => change(model));
  test.each([
    ['invalid-json', /model.json.*line 1/, () => withFiles({ 'model.json': text(plain()).slice(0, 90) })],
    ['invalid-json', /UTF-16/, () => withFiles({ 'model.json': Buffer.from(`\ufeff${text(plain())}`, 'utf16le') })],
    ['wrong-format', /TensorFlow.js/, () => withFiles({ 'model.json': '{"modelTopology":{},"weightsManifest":[]}' })],
    ['lfs-pointer', /chunk_1.dat/, () => withFiles({ 'chunk_1.dat': 'version https://git-lfs.github.com/spec/v1\n' })],
    ['html-page', /chunk_1.dat/, () => withFiles({ 'chunk_1.dat': '\n<!DOCTYPE html><title>404</title>' })],
    ['missing-file', /chunk_1.dat/, () => ({ files: { 'model.json': text(plain()) } })],
    ['weights-mismatch', /too short.*weight_1/, () => withFiles({ 'chunk_1.dat': chunk().subarray(0, 440) })],
    ['weights-mismatch', /surplus/, () => ({ model: plain().model, weights: [chunk(), chunk()] })],
    ['undefined-tensor', /elementwise_add.*"ghost"/, () => edited((model) => (model.ops[2].inputs.Y = ['ghost']))],
    ['cycle', /conv2d.*cycle/, () => edited((model) => (model.ops[1].inputs.Input = ['leaky_relu_2']))],
    ['invalid-shape', /weight_0.*negative/, () => edited((model) => (model.vars.weight_0.shape[1] = -3))],
    ['invalid-shape', /conv2d_0.*negative/, () => edited((model) => (model.vars.conv2d_0.shape[1] = -4))],
    [
      'limit-exceeded',
      /weight_0.*too large/,
      () => edited((model) => (model.vars.weight_0.shape = [2 ** 32, 2 ** 32])),
    ],
    [
      'invalid-attribute',
      /conv2d.*strides/,
      () => edited((model) => (model.ops[1].attrs.strides = ['1); discard; (', 1])),
    ],
    [
      'shape-mismatch',
      /leaky_relu.*\[1,4,6,9\]/,
      () => edited((model) => (model.vars.leaky_relu_2.shape = [1, 4, 6, 9])),
    ],
    ['several-models', /a.json, b.json/, () => ({ files: { 'a.json': text(plain()), 'b.json': text(plain()) } })],
  ])('%s: %s', async (id, message, make) => {
    expect(await errorsOf(optimize(make()))).toMatchObject([{ id, message: expect.stringMatching(message) }]);
    expect((await optimize(plain())).report.after.ops).toBe(1);
  });
});

test('names that mean something to JavaScript or to the runtime are made harmless', async () => {
  const input = modelOf((b, x) =>
    [0, 1, 2].reduce((X, i) => b.op('elementwise_mul', { X, Y: b.weight([8], undefined, `name${i}`) }), x),
  );
  const json = text(input)
    .replaceAll('name0', '__proto__')
    .replaceAll('name1', 'gain_packed')
    .replaceAll('name2', 'left_image');
  const { model } = await optimize({ files: { ...filesOf(input), 'model.json': json } }, { verify: true });
  expect(Object.keys(model.vars).filter((name) => /^__proto__$|_packed$|_image$/.test(name))).toEqual([]);
  expect(Object.values(model.vars).filter(({ persistable }) => persistable)).toHaveLength(4);
});
