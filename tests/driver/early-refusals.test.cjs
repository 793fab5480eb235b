// What cannot succeed is refused before its memory is taken.
const { cliWithHook } = require('../support/index.cjs');
const { HOPELESS, PRINT_PEAK_MEMORY } = require('../support/hopeless.cjs');

test.each(Object.keys(HOPELESS))('%s', (name) => {
  const [id, args] = HOPELESS[name]();
  const { status, stdout, stderr } = cliWithHook(PRINT_PEAK_MEMORY, ...args, '--json');
  expect([status, JSON.parse(stdout).diagnostics.at(-1)]).toMatchObject([1, { id }]);
  expect(Number(/peak (\d+)/.exec(stderr)[1])).toBeLessThan(200e6);
});
