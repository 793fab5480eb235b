const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { ModelError, inspect } = require('../../dist/node.cjs');
const { root } = require('../support/index.cjs');
const { TARGETS } = require('./judge/judge.cjs');
const { readSelection } = require('./judge/selection.cjs');
const { REFUSALS, WITHOUT_PROGRAM } = require('./refusals.cjs');

const programs = readSelection();

/** The first column of the table on the ops page, which a C++ test keeps true. */
function knownOps() {
  const sections = readFileSync(join(root, 'docs/ops.md'), 'utf8').split(/^## /m);
  const table = sections.find((section) => section.startsWith('Ops that the optimizer knows'));
  return Array.from(table.matchAll(/^\| `(\w+)`/gm), ([, op]) => op);
}

// A program that cannot be read adds nothing here. The tests of the targets say whether it may be refused.
async function opsAsRead({ files }) {
  try {
    return (await inspect({ files }, { graph: true })).graph.match(/(?<== )\w+(?=\()/g) ?? [];
  } catch (error) {
    if (error instanceof ModelError) return [];
    throw error;
  }
}

test('every op that the core knows has a program', async () => {
  const known = knownOps();
  expect(known).toContain('conv2d');
  const covered = new Set(programs.flatMap(({ ops }) => ops));
  for (const program of programs) (await opsAsRead(program)).forEach((op) => covered.add(op));
  expect(known.filter((op) => !covered.has(op)).sort()).toEqual(Object.keys(WITHOUT_PROGRAM).sort());
});

test('each allowed refusal has a reason, and names targets and recipes that exist', () => {
  const existing = new Set(programs.map(({ recipe }) => recipe));
  const isSound = ({ targets, recipes, reason }) =>
    reason && targets.every((target) => TARGETS.includes(target)) && recipes.every((recipe) => existing.has(recipe));
  expect(REFUSALS.filter((refusal) => !isSound(refusal))).toEqual([]);
});
