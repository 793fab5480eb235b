// The flags of paddlejsconverter, so that an existing script only changes the command's name.
import { UsageError } from '../common/errors.js';

export const LEGACY_FLAGS = {
  modelPath: { type: 'string' },
  paramPath: { type: 'string' },
  inputDir: { type: 'string' },
  outputDir: { type: 'string' },
  sliceDataSize: { type: 'string' },
  useGPUOpt: { type: 'string' },
  disableOptimize: { type: 'string' },
  logModelInfo: { type: 'string' },
} as const;

const SWITCHES = ['--useGPUOpt', '--disableOptimize', '--logModelInfo'];

/** The switches take a value, such as 1 or True, but scripts also give them bare. */
export const withSwitchValues = (args: string[]): string[] =>
  args.map((word, index) => (SWITCHES.includes(word) && (args[index + 1] ?? '-').startsWith('-') ? `${word}=1` : word));

export function isOn(value = '0'): boolean {
  if (!/^(0|1|true|false)$/i.test(value)) throw new UsageError(`A switch is 0, 1, True or False, not "${value}".`);
  return /^(1|true)$/i.test(value);
}
