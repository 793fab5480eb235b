// Has Paddle itself export programs and answer for them. See docs/dev/oracle.md.
//   node scripts/oracle.js COMMAND [ARGUMENTS]
import { judge } from './oracle/judge.js';
import { modelCommands } from '../tests/oracle/models/commands.js';
import { taskCommands } from '../tests/oracle/tasks/commands.js';
import { onnxCommands } from '../tests/oracle/onnx_input/commands.js';
import { lint } from './oracle/lint.js';
import { pythonOf } from './oracle/python.js';
import { select } from './oracle/select.js';
import { sweep } from './oracle/sweep.js';
import { stop } from './shell.js';

// A command's `run` is given the arguments that follow its name.
const commands = {
  install: {
    summary: 'Installs Paddle 2.6 and Paddle 3, and prints the path of each interpreter.',
    run: () => ['paddle2', 'paddle3'].forEach((environment) => console.log(pythonOf(environment))),
  },
  sweep: { summary: 'Has Paddle write and answer the programs of every recipe.', run: sweep },
  judge: { summary: "Holds the evaluator and both outputs to Paddle's answers in the sweep.", run: judge },
  select: { summary: 'Writes the part of the sweep that is committed.', run: select },
  lint: { summary: 'Runs ruff and mypy. With --fix, formats first.', run: lint },
  ...modelCommands,
  ...taskCommands,
  ...onnxCommands,
};

const [name, ...args] = process.argv.slice(2);
if (!Object.hasOwn(commands, name)) {
  const lines = Object.entries(commands).map(([command, { summary }]) => `  ${command.padEnd(15)}${summary}`);
  stop(['Usage: npm run oracle -- COMMAND', ...lines].join('\n'));
}
await commands[name].run(args);
