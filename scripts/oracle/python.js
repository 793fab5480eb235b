// The oracle's virtual environments: `paddle2`, `paddle3` and `lint`. They live in the cache, outside the clone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath, root, run } from '../shell.js';
import { cache, cached, condaPrefix } from '../toolchain.js';

export const oracleFolder = join(root, 'tests/oracle');

// The pinned wheels are those of one version of Python.
const basePython = () => findOnPath('python3.11') ?? join(condaPrefix('python', 'python=3.11'), 'bin/python3.11');

/** The interpreter of an environment, which is installed first if it is missing or its requirements have changed. */
export function pythonOf(environment) {
  const requirements = join(oracleFolder, `requirements/${environment}.txt`);
  const installed = cached(`oracle-${environment}`, readFileSync(requirements, 'utf8'), (folder) => {
    run(basePython(), ['-m', 'venv', folder]);
    run(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', requirements]);
  });
  return join(installed, 'bin/python');
}

/** A folder for PYTHONPATH, with the packages of a file of requirements but not their own dependencies. */
export function packagesOf(name) {
  const requirements = join(oracleFolder, `requirements/${name}.txt`);
  return cached(`oracle-${name}`, readFileSync(requirements, 'utf8'), (folder) => {
    const flags = ['--quiet', '--no-compile', '--no-deps', '--target', folder];
    run(pythonOf('paddle2'), ['-m', 'pip', 'install', ...flags, '-r', requirements]);
  });
}

/** Modules are found in tests/oracle. One thread keeps the order of sums, and so Paddle's answers, the same. */
export const pythonVariables = {
  ...process.env,
  PYTHONPATH: oracleFolder,
  PYTHONPYCACHEPREFIX: join(cache, 'oracle-bytecode'),
  OMP_NUM_THREADS: '1',
  GLOG_minloglevel: '2',
  PYTHONWARNINGS: 'ignore',
};

/** Runs a module in the caller's folder, and stops if it fails. */
export function runPython(environment, module, args = []) {
  run(pythonOf(environment), ['-m', module, ...args], { cwd: process.cwd(), env: pythonVariables, stdio: 'inherit' });
}
