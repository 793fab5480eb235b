// Running other programs, for the build and test scripts.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function findOnPath(program) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

export function stop(message) {
  console.error(message);
  process.exit(1);
}

// Output goes to standard error: `npm pack --json` runs the build and owns standard output.
export function succeeds(program, args, options = {}) {
  return spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/** Runs each `[program, args]`, so many at a time. */
export async function allSucceed(commands, atOnce = availableParallelism()) {
  const waiting = [...commands];
  let hasFailed = false;
  const work = async () => {
    while (waiting.length > 0) {
      const [status] = await once(spawn(...waiting.shift(), { cwd: root, stdio: ['ignore', 2, 2] }), 'exit');
      hasFailed ||= status !== 0;
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return !hasFailed;
}

export function run(program, args, options = {}) {
  if (!succeeds(program, args, options)) stop(`Failed: ${program} ${args.slice(0, 12).join(' ')}`);
}
