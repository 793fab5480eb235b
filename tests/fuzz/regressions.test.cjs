// The fuzzers run natively. This gives their regression inputs to the WebAssembly core too, where sizes have 32 bits.
const { check, optimize } = require('../../dist/node.cjs');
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
