const { randomGraph } = require('../support/random-graph.cjs');
const { keepsAnswer } = require('../support/trials.cjs');
const { listPasses } = require('../../dist/node.cjs');

async function failures(first, count, options) {
  const found = [];
  for (let seed = first; seed < first + count; seed++) {
    const graph = await randomGraph(seed);
    const problem = await keepsAnswer(graph, options).catch((error) => error.message);
    if (problem) found.push(`seed ${seed} (${graph.steps.join()}): ${problem}`);
  }
  return found;
}

test('the pipeline keeps the answers of random graphs, and a second run changes nothing', async () => {
  expect(await failures(0, 1000)).toEqual([]);
});

test('so it does without the weights, unless it says that it needs them', async () => {
  const found = await failures(1000, 300, { graphOnly: true, verify: false });
  expect(found.filter((problem) => !/Give the weights too|second run/.test(problem))).toEqual([]);
});

test('and with every optional pass turned off', async () => {
  const disable = (await listPasses()).filter(({ required }) => !required).map(({ name }) => name);
  const found = await failures(2000, 300, { disable });
  expect(found.filter((problem) => !problem.includes('second run'))).toEqual([]);
});
