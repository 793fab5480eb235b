// Copies the models that leave a size open, with another batch and size and Paddle's answer for them.
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { cache } from '../../../scripts/toolchain.js';
import { describeAnswer } from './answers.js';
import {
  copyModel,
  environmentFor,
  exportedArchitectures,
  modelsIn,
  readJson,
  tryPython,
  withWeights,
  zoo,
} from './folders.js';

export async function resize(args) {
  const options = { architectures: { type: 'boolean' } };
  const { values: flags, positionals: names } = parseArgs({ args, options, allowPositionals: true });
  const parent = flags.architectures ? exportedArchitectures : zoo;
  const resized = join(cache, `${basename(parent)}-resized`);
  for (const source of modelsIn(parent, names)) {
    const copy = copyModel(source, resized);
    const { stdout, failure } = tryPython(environmentFor(copy), 'models.resize', [copy, await withWeights(source)]);
    if (fs.existsSync(join(copy, 'expected.json'))) {
      const image = Object.values(readJson(join(copy, 'case.json')).inputs).find(({ values }) => !values);
      console.log(`${basename(copy)}: ${stdout}At ${image.shape}: ${describeAnswer(copy)}`);
    } else {
      fs.rmSync(copy, { recursive: true });
      console.log(`${basename(copy)}: ${stdout}${failure ? `FAILED: ${failure}` : 'It has no other size.'}`);
    }
    if (failure) process.exitCode = 1;
  }
  console.log(`The models are in ${resized}`);
}
