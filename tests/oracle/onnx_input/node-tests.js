// Has the evaluator answer ONNX's backend node tests, and takes each through the optimizer. Python judges the results.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { oracleFolder, runPython } from '../../../scripts/oracle/python.js';
import { root } from '../../../scripts/shell.js';
import { cached } from '../../../scripts/toolchain.js';

const FAULTS = ['internal-error', 'verify-mismatch'];

/** A verdict in capitals is a failure of ours. */
function verdictOn(error) {
  const problem = error.diagnostics?.find(({ severity }) => severity === 'error');
  if (!problem) throw error;
  const isNamed = problem.op ?? problem.tensor ?? problem.id === 'unsupported-opset';
  return { verdict: isNamed && !FAULTS.includes(problem.id) ? 'refused by name' : 'FAILED', why: problem.message };
}

async function resultsOf({ evaluate, optimize }, place) {
  const modelOf = (bytes) => ({ files: { 'model.onnx': bytes } });
  const read = (name) => fs.readFileSync(join(place, name));
  const sample = fs.existsSync(join(place, 'sample.bin')) ? read('sample.bin') : undefined;

  async function evaluated() {
    const { outputs } = await evaluate(modelOf(read('fixed.onnx')), { sample });
    return { outputs: outputs.map(({ shape, data }) => ({ shape, data: Array.from(data, String) })) };
  }

  async function roundTrip(way) {
    const once = (await optimize(modelOf(read(`${way}.onnx`)), { format: 'onnx' })).files['model.onnx'];
    const twice = (await optimize(modelOf(once), { format: 'onnx' })).files['model.onnx'];
    fs.writeFileSync(join(place, `${way}.out.onnx`), once);
    return Buffer.compare(once, twice) === 0 ? {} : { verdict: 'UNSETTLED' };
  }

  return {
    evaluator: await evaluated().catch(verdictOn),
    given: await roundTrip('given').catch(verdictOn),
    fixed: await roundTrip('fixed').catch(verdictOn),
  };
}

export async function nodeTests() {
  const library = await import(pathToFileURL(join(root, 'dist/node.js')));
  const recipe = fs.readFileSync(join(oracleFolder, 'requirements/paddle2.txt'), 'utf8');
  const folder = cached('onnx-node-tests', recipe, (out) =>
    runPython('paddle2', 'onnx_input.node_tests', ['write', out]),
  );
  for (const name of fs.readdirSync(folder)) {
    const place = join(folder, name);
    fs.writeFileSync(join(place, 'results.json'), JSON.stringify(await resultsOf(library, place)));
  }
  runPython('paddle2', 'onnx_input.node_tests', ['judge', folder]);
}
