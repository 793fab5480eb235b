// Exports the architectures of Paddle's own packages into the cache, in both formats, with Paddle's answers.
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseArgs } from 'node:util';
import { oracleFolder, packagesOf } from '../../../scripts/oracle/python.js';
import { stop } from '../../../scripts/shell.js';
import { cache } from '../../../scripts/toolchain.js';
import { describeAnswer, writeAnswer } from './answers.js';
import { exportedArchitectures as exported, tryPython } from './folders.js';

const FORMATS = { pir: 'paddle3', pdmodel: 'paddle2' };

function catalog(smallest) {
  const { stdout, failure } = tryPython('paddle3', 'models.architectures.catalog', smallest ? ['--smallest'] : []);
  return failure ? stop(failure) : stdout.trim().split(' ');
}

/** Works in another folder, so that an export that fails or is interrupted is never judged. */
async function exportModel(name, environment, folder) {
  const draft = join(cache, 'architectures-draft', name);
  for (const path of [draft, folder]) fs.rmSync(path, { recursive: true, force: true });
  for (const path of [draft, exported]) fs.mkdirSync(path, { recursive: true });
  const variables = { PYTHONPATH: [oracleFolder, packagesOf('toolkits')].join(delimiter) };
  const { failure } = tryPython(environment, 'models.architectures.export', [name, draft], variables);
  if (failure) return `NOT EXPORTED: ${failure}`;
  const unanswered = await writeAnswer(draft);
  if (unanswered) return `NOT RUN: ${unanswered}`;
  fs.renameSync(draft, folder);
  return describeAnswer(folder);
}

export async function architectures(args) {
  const options = { smallest: { type: 'boolean' }, missing: { type: 'boolean' }, format: { type: 'string' } };
  const { values: flags, positionals: prefixes } = parseArgs({ args, options, allowPositionals: true });
  if (flags.format && !Object.hasOwn(FORMATS, flags.format)) stop('The format is pir or pdmodel.');
  const isChosen = (name) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix));
  const names = catalog(flags.smallest).filter(isChosen);
  if (names.length === 0) stop(`No architecture starts with ${prefixes.join(' or ')}.`);
  for (const name of names) {
    for (const format of flags.format ? [flags.format] : Object.keys(FORMATS)) {
      const folder = join(exported, `${name}_${format}`);
      if (flags.missing && fs.existsSync(folder)) continue;
      console.log(`${name}_${format}: ${await exportModel(name, FORMATS[format], folder)}`);
    }
  }
  console.log(`The models are in ${exported}`);
}
