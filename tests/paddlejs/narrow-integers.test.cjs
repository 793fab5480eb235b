// The runtime has only floats, so integers of 8 and 16 bits have to be made to wrap around.
const { evaluate, optimize } = require('../../dist/node.cjs');
const { asInput, xToY } = require('../support/onnx-model.cjs');

const sample = Float32Array.of(-145, -178, 263, 0, 127, 128, 255, 256, -128, -129, 40000, -70000);
const cast = (from, to, code) => ['Cast', from, to, { to: code }];
const [FLOAT, INT32] = [1, 6];

async function answerOf(nodes) {
  const whole = [cast('x', 'whole', INT32), ...nodes, cast('narrow', 'y', FLOAT)];
  const { files } = await optimize(asInput(xToY([1, 1, 3, 4], whole)));
  return Array.from((await evaluate({ files }, { sample })).outputs[0].data, (value) => value + 0);
}

describe.each([
  [Uint8Array.name, Uint8Array, 2],
  [Int8Array.name, Int8Array, 3],
  [Int16Array.name, Int16Array, 5],
])('as in a %s', (_, Narrow, code) => {
  test('a cast wraps', async () => {
    expect(await answerOf([cast('whole', 'narrow', code)])).toEqual([...Narrow.from(sample)]);
  });

  test('a sum wraps', async () => {
    const nodes = [cast('whole', 'a', code), ['Add', ['a', 'a'], 'narrow']];
    expect(await answerOf(nodes)).toEqual([...Narrow.from(sample).map((value) => 2 * value)]);
  });
});
