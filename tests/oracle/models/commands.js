// The oracle's commands for whole models. See docs/dev/oracle-models.md.
import { architectures } from './architectures.js';
import { dump } from './dump.js';
import { families } from './families.js';
import { benchmark, peers } from './peers.js';
import { resize } from './resize.js';

export const modelCommands = {
  architectures: { summary: "Exports the architectures of Paddle's packages, with its answers.", run: architectures },
  resize: { summary: 'Copies the models that leave a size open, with answers at another size.', run: resize },
  peers: { summary: 'Compares nodes and file sizes with Paddle2ONNX and onnxslim, and runs onnx.checker.', run: peers },
  benchmark: { summary: 'Does the same afresh, and also judges and times every file.', run: benchmark },
  families: { summary: 'Converts the zoo for each target, and rewrites the table of docs/targets.md.', run: families },
  dump: { summary: 'Prints or saves the tensors inside one model, as Paddle computes them.', run: dump },
};
