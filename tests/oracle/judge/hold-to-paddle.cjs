// The tests that hold one target to Paddle's answers in the committed selection.
const { REFUSALS } = require('../refusals.cjs');
const { openJudge, suits } = require('./judge.cjs');
const { readSelection } = require('./selection.cjs');
const { groupBy } = require('./summary.cjs');

/** Declares a test for each recipe. `narrow` takes a recipe's programs, and gives those to try. */
function holdToPaddle(target, narrow = (programs) => programs) {
  const judge = openJudge();
  afterAll(() => judge.close());
  const suited = readSelection().filter((program) => suits(target, program));

  test.each(groupBy(suited, ({ recipe }) => recipe))('%s', async (recipe, programs) => {
    const allowed = REFUSALS.filter(({ targets, recipes }) => targets.includes(target) && recipes.includes(recipe));
    const unused = new Set(allowed);
    const faults = [];
    for (const program of narrow(programs)) {
      const { verdict, id, cause, detail } = await judge.judge(target, program);
      const refusal = verdict === 'refused' && allowed.find((each) => each.id === id);
      if (refusal) unused.delete(refusal);
      else if (verdict !== 'right') faults.push(`${program.name}: ${verdict}, ${cause}: ${detail}`);
    }
    const stale = [...unused].map(({ id }) => `refusals.cjs allows ${id}, but no program is refused so.`);
    expect([...faults, ...stale]).toEqual([]);
  });
}

module.exports = { holdToPaddle };
