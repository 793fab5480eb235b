const { evaluate, optimize } = require('../../dist/node.cjs');
const { Pir } = require('../support/paddle-pir.cjs');

const sample = [-2.5, -1.5, -0.5, 0.49999997, 0.5, 1.5, 2.5, 2.6, -3.4, 8388609];

// From the second version of PIR on, Paddle rounds halves to even.
test.each([
  [1, [-3, -2, -1, 0, 1, 2, 3, 3, -3, 8388609]],
  [2, [-2, -2, 0, 0, 0, 2, 2, 3, -3, 8388609]],
])('round keeps the rule for halves of version %d', async (version, expected) => {
  const pir = new Pir();
  const source = pir.files(pir.op('round', [pir.input('x', { shape: [1, 1, 1, sample.length] })], {}));
  const name = Object.keys(source).find((each) => each.endsWith('.json'));
  const program = JSON.parse(source[name]);
  program.base_code.version = version;
  const { files } = await optimize({ files: { ...source, [name]: JSON.stringify(program) } });
  expect(Array.from((await evaluate({ files }, { sample })).outputs[0].data, (value) => value + 0)).toEqual(expected);
});
