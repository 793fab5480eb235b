// Prints or saves the tensors inside one model, as Paddle computes them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runPython } from '../../../scripts/oracle/python.js';
import { stop } from '../../../scripts/shell.js';
import { environmentFor, modelsIn, withWeights, zoo } from './folders.js';

export async function dump([model, ...rest]) {
  if (!model) stop('Usage: npm run oracle -- dump MODEL [TENSOR_OR_OP_TYPE...] [--out FOLDER [--json]]');
  const [folder] = existsSync(join(model, 'case.json')) ? [model] : modelsIn(zoo, [model]);
  runPython(environmentFor(folder), 'models.dump', [folder, await withWeights(folder), ...rest]);
}
