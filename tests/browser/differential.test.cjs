// Random graphs in the real runtime, against the evaluator. GRAPHS sets how many; `npm run test:differential` runs 5,000.
const { Discards } = require('../support/discards.cjs');
const { randomGraph } = require('../support/random-graph.cjs');
const { openRuntime } = require('../support/runtime.cjs');
const { judgesRight, runsRight } = require('../support/trials.cjs');

const graphs = Number(process.env.GRAPHS ?? 80);
jest.setTimeout(120_000 + graphs * 3000);

let runtime;
beforeAll(async () => (runtime = await openRuntime()));
afterAll(() => runtime.close());

async function expectRight(where, count, options) {
  const discards = new Discards({
    'a tensor fits no texture, and the conversion says so': { pattern: /^unsupported-op: .*texture/, share: 0.015 },
    'hundreds of scattered positions take a shader each, which software WebGL compiles for minutes': {
      pattern: /^not run: /,
      share: 0.015,
    },
  });
  for (let seed = 0; seed < count; seed++) {
    const graph = await randomGraph(seed);
    const problem = await runsRight(where, graph, options).catch(
      (error) => `${error.diagnostics?.at(-1).id}: ${error.message}`,
    );
    if (problem) discards.add(`seed ${seed} (${graph.steps.join()})`, problem);
  }
  discards.expectFew('optimized graphs', count);
}

test(`${graphs} optimized graphs run right, or are refused with a reason`, () => expectRight(runtime, graphs));

test('so do some in the old runtime, if they are written for it', async () => {
  const old = await openRuntime({ old: true });
  await expectRight(old, Math.ceil(Math.min(graphs / 4, 300)), { oldRuntime: true }).finally(old.close);
});

test('check fails the untouched graphs that the runtime gets wrong, and no others without a reason', async () => {
  const count = Math.ceil(Math.min(graphs / 3, 100));
  const discards = new Discards();
  for (let seed = 0; seed < count; seed++) {
    const graph = await randomGraph(seed, { length: 2 });
    const verdict = await judgesRight(runtime, graph);
    if (verdict) discards.add(`seed ${seed} (${graph.steps.join()})`, verdict);
  }
  discards.expectFew('verdicts of check', count);
});
