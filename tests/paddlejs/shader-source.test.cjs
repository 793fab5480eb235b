// The runtime pastes attributes into shader source, so no text from a model may arrive in one that it reads.
const { optimize } = require('../../dist/node.cjs');
const { modelOf } = require('../support/index.cjs');
const { randomGraph } = require('../support/random-graph.cjs');

const CODE = '1.0); discard; float(0';
const writtenAttributes = (input) =>
  optimize(input).then(
    ({ model }) => JSON.stringify(model.ops.map(({ attrs }) => attrs)),
    ({ diagnostics }) => diagnostics.map(({ id }) => id).join(),
  );

test('text in place of any attribute of any op is refused, or left out', async () => {
  const leaks = [];
  let tried = 0;
  for (let seed = 0; seed < 150; seed++) {
    const { input } = await randomGraph(seed, { length: 2 });
    for (const { type, attrs } of input.model.ops) {
      for (const [name, value] of Object.entries(attrs)) {
        attrs[name] = Array.isArray(value) ? [CODE, ...value.slice(1)] : CODE;
        const written = await writtenAttributes(input);
        if (written.includes(CODE) || written.includes('internal-error')) leaks.push(`${type}.${name}`);
        attrs[name] = value;
        tried++;
      }
    }
  }
  expect([...new Set(leaks)]).toEqual([]);
  expect(tried).toBeGreaterThan(300);
});

test.each([
  ['sigmoid', { multi_value: CODE }],
  ['pad', { paddings: [0, 0, 0, 0, 1, 1, 1, 1], value: CODE }],
  ['relu', { fuse_opt: { scale: { scale: CODE } } }],
])("nor does text reach the shader of %s through the runtime's own attributes", async (type, attrs) => {
  expect(await writtenAttributes(modelOf((b, x) => b.op(type, x, attrs)))).not.toContain(CODE);
});
