// The fuzzers run natively. This gives their regression inputs to the WebAssembly core too, where sizes have 32 bits.
const { check, optimize } = require('../../dist/node.cjs');
const { modelOf } = require('../support/model.cjs');
const { paddlejs } = require('./regressions.cjs');

test.each(paddlejs.map((files, index) => [index, files]))('input %d gets an answer or a reason', async (_, files) => {
  for (const call of [
    () => check({ files }),
    () => optimize({ files }),
    () => optimize({ files }, { format: 'onnx' }),
  ]) {
    const outcome = await call().catch((error) => error);
    expect((outcome.report ?? outcome).diagnostics.map(({ id }) => id)).not.toContain('internal-error');
  }
});

test.each(['kernel_sizes', 'strides', 'dilations'])('a window with %s of 0 is refused', async (name) => {
  const model = modelOf((b, x) => b.op('unfold', x, { kernel_sizes: [2, 2], [name]: [0, 0] }));
  await expect(optimize(model)).rejects.toThrow('its window is not valid');
});
