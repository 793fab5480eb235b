// From the command line's words to a command and the library's options.
import { parseArgs } from 'node:util';
import { readLabels } from '../disk/read-labels.js';
import { UsageError, orUsageError } from '../common/errors.js';
import { flagOf } from '../flags/command-words.js';
import { OPTION_FLAGS, optionsOf } from '../flags/option-flags.js';
import { COMMAND_OPTIONS, type Command, type Options } from '../library/options.js';
import { LEGACY_FLAGS, isOn, withSwitchValues } from './legacy-flags.js';

export type Invocation =
  | { command: 'help' }
  | { command: 'version' }
  | {
      command: Command;
      input: string;
      params?: string;
      output: string;
      samplePaths: string[];
      json: boolean;
      /** Leave out every pass that can be. */
      unoptimized: boolean;
      /** Describe the input before converting it. */
      describe: boolean;
      options: Options;
    };

const FLAGS = {
  output: { type: 'string', short: 'o' },
  ...OPTION_FLAGS,
  graph: { type: 'boolean' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
  ...LEGACY_FLAGS,
} as const;

const COMMANDS = new Map<string | undefined, Command>([
  ['check', 'check'],
  ['inspect', 'inspect'],
  ['run', 'evaluate'],
]);

export function parseInvocation(args: string[]): Invocation {
  const { values: flags, positionals } = orUsageError(() =>
    parseArgs({ args: withSwitchValues(args), options: FLAGS, allowPositionals: true }),
  );
  if (flags.help) return { command: 'help' };
  if (flags.version) return { command: 'version' };

  const command = COMMANDS.get(positionals[0]) ?? 'optimize';
  const output = flags.output ?? flags.outputDir ?? '';
  const [input = flags.inputDir ?? flags.modelPath, ...surplus] =
    command === 'optimize' ? positionals : positionals.slice(1);
  if (!input) throw new UsageError('Name the model: its folder or its file.');
  if (surplus.length > 0) throw new UsageError(`One model at a time, please: "${surplus.join(' ')}" is left over.`);
  if (command === 'optimize' && !output) throw new UsageError('Say where to write the result: -o OUTPUT.');
  if (command === 'evaluate' && output && !/\.npy$/i.test(output)) {
    throw new UsageError('run writes a .npy file: -o answer.npy.');
  }
  if (command !== 'optimize' && command !== 'evaluate' && output) {
    throw new UsageError(`${positionals[0]} writes no files and takes no -o.`);
  }

  const all: Options = {
    ...optionsOf({ 'chunk-size': flags.sliceDataSize, ...flags }),
    sample: flags.sample && [], // They are read once the model is open.
    labels: flags.labels === undefined ? undefined : readLabels(flags.labels),
    graph: flags.graph,
    format: /\.onnx$/i.test(output) ? 'onnx' : undefined,
  };
  const given = Object.entries(all).filter(([, value]) => value !== undefined);
  const misplaced = given.find(([name]) => !(COMMAND_OPTIONS[command] as string[]).includes(name));
  const subject = command === 'optimize' ? 'A conversion' : positionals[0];
  if (misplaced) throw new UsageError(`${subject} does not take ${flagOf(misplaced[0])}.`);
  return {
    command,
    input,
    params: flags.inputDir ? undefined : flags.paramPath,
    output,
    samplePaths: flags.sample ?? [],
    json: flags.json ?? false,
    unoptimized: isOn(flags.disableOptimize),
    describe: isOn(flags.logModelInfo),
    options: Object.fromEntries(given),
  };
}
