// What is asked of each random graph. A trial gives nothing if all is well, and otherwise says what is not.
const { check, evaluate, optimize } = require('../../dist/node.cjs');
const { TOLERANCE, difference, filesOf, randomValues } = require('./index.cjs');

function disagreement(expected, { outputs, errors }) {
  if (errors.length > 0) return errors[0];
  const worst = Math.max(...expected.map(({ data }, index) => difference(data, outputs[index])));
  return worst > TOLERANCE ? `wrong by ${worst}` : undefined;
}

/**
 * The pipeline keeps the answer and the outputs, its result passes `check`, and a second run changes nothing. With passes
 * turned off, nothing tidies up after the reader, so there a second run only has to keep the answer.
 */
async function keepsAnswer({ input, inputShape }, options = {}) {
  const sample = randomValues(inputShape);
  const first = await optimize(input, { verify: true, sample, ...options });
  const files = options.graphOnly ? { ...filesOf(input), ...first.files } : first.files;
  const [before, after] = [await evaluate(input, { sample }), await evaluate({ files }, { sample })];
  const wrong = disagreement(before.outputs, { outputs: after.outputs.map(({ data }) => data), errors: [] });
  if (wrong) return wrong;
  const signature = ({ outputs }) =>
    JSON.stringify(outputs.map(({ name, shape }) => [name, shape.length > 4 || shape]));
  if (before.outputs.every(({ shape }) => shape.length <= 4) && signature(before) !== signature(after))
    return 'outputs changed';
  const { ok, diagnostics } = await check({ files }, { sample });
  if (!ok) return diagnostics[0].message;
  const second = await optimize({ files }, { ...options, sample, verify: 'disable' in options });
  if ('disable' in options) return undefined;
  const changed = Object.keys(first.files).filter((name) => !Buffer.from(first.files[name]).equals(second.files[name]));
  return changed.length === 0 ? undefined : `a second run changes ${changed}`;
}

/** The runtime gives the evaluator's answer for the optimized graph. */
async function runsRight(runtime, { input, inputShape }, options = {}) {
  const sample = randomValues(inputShape);
  const { files, report } = await optimize(input, options);
  if (report.after.ops > 500) return `not run: ${report.after.ops} shaders`;
  const run = await runtime.run(options.graphOnly ? { ...filesOf(input), ...files } : files, sample);
  return disagreement((await evaluate(input, { sample })).outputs, run);
}

/** `check` passes the untouched graph only if the runtime gets it right. Also says when it fails one that is right. */
async function judgesRight(runtime, { input, inputShape }) {
  const sample = randomValues(inputShape);
  const { ok, diagnostics } = await check(input, { sample });
  const wrong = disagreement((await evaluate(input, { sample })).outputs, await runtime.run(filesOf(input), sample));
  if (ok) return wrong && `check misses: ${wrong}`;
  return wrong ? undefined : `false alarm: ${diagnostics.find(({ severity }) => severity === 'error').message}`;
}

module.exports = { judgesRight, keepsAnswer, runsRight };
