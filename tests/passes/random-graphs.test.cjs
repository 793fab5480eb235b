const { Discards } = require('../support/discards.cjs');
const { randomGraph } = require('../support/random-graph.cjs');
const { STEPS } = require('../support/random-ops.cjs');
const { keepsAnswer } = require('../support/trials.cjs');
const { listPasses } = require('../../dist/node.cjs');

const graphsFrom = async (first, count) => {
  const graphs = [];
  for (let seed = first; seed < first + count; seed++) graphs.push({ seed, ...(await randomGraph(seed)) });
  return graphs;
};

/** The graphs that fail, sorted by `reasons`. */
async function failures(graphs, options, reasons) {
  const discards = new Discards(reasons);
  for (const graph of graphs) {
    const problem = await keepsAnswer(graph, options).catch((error) => error.message);
    if (problem) discards.add(`seed ${graph.seed} (${graph.steps.join()})`, problem);
  }
  return discards;
}

let graphs;
beforeAll(async () => (graphs = await graphsFrom(0, 1000)));

test('the graphs hold every kind of step, and a step is dropped only for a known reason', () => {
  const steps = graphs.flatMap(({ steps }) => steps);
  expect(Object.keys(STEPS).filter((step) => !steps.includes(step))).toEqual([]);
  const discards = new Discards({
    'the result is empty, too large, or of a rank that the steps do not take': {
      pattern: /^\w+: unusable: /,
      share: 0.025,
    },
    'the dice chose a factor or a count that does not divide the size': {
      pattern: /^(shuffle: .* does not divide|split: .* cannot split)/,
      share: 0.012,
    },
    'the dice chose a window, a border or a scale that the image is too small for': {
      pattern:
        /^(conv: .* smaller than the filter|convTranspose: .* would be empty|pad: .* reflect mode|resize: .* resize to 0)/,
      share: 0.004,
    },
  });
  for (const { seed, dropped } of graphs) dropped.forEach((problem) => discards.add(`seed ${seed}`, problem));
  discards.expectFew('steps', steps.length);
});

test('the pipeline keeps the answers of random graphs, and a second run changes nothing', async () => {
  expect((await failures(graphs, {})).unexplained).toEqual([]);
});

// The test above converts these same graphs with their weights, so the advice to give them is true.
test('so it does without the weights, unless it says that it needs them', async () => {
  const discards = await failures(
    graphs.slice(0, 300),
    { graphOnly: true, verify: false },
    {
      // About a third of the graphs hold a gather, a scatter or a resampling, whose lowering makes new weights.
      'a lowering needs the weights, and says so': { pattern: /Give the weights too/, share: 0.36 },
    },
  );
  discards.expectFew('graphs without weights', 300);
});

test('and with every optional pass turned off', async () => {
  const disable = (await listPasses()).filter(({ required }) => !required).map(({ name }) => name);
  const reasons = {
    'positions are known only once constants are folded': { pattern: /^scatter_nd .* no such op/, share: 0.01 },
  };
  (await failures(await graphsFrom(2000, 300), { disable }, reasons)).expectFew('graphs with no passes', 300);
});
