// Builds the core natively, with the cached clang, which has the sanitizers and libFuzzer.
import { join } from 'node:path';
import { root, run } from './shell.js';
import { buildEnvironment, clangPrefix, libraries } from './toolchain.js';

/** Builds a CMake target, and gives the folder that it is in. Code that is `optimized` has a folder of its own. */
export function buildNatively(target, { optimized = false } = {}) {
  const env = buildEnvironment();
  const folder = join(root, 'build', optimized ? 'fuzz' : 'native');
  const settings = [
    ...(optimized ? ['-DCMAKE_BUILD_TYPE=Fuzz'] : []),
    `-DLIBRARIES=${libraries()}`,
    `-DCMAKE_CXX_COMPILER=${join(clangPrefix(), 'bin/clang++')}`,
    `-DGTest_DIR=${join(clangPrefix(), 'lib/cmake/GTest')}`,
  ];
  run('cmake', ['-G', 'Ninja', '--log-level=WARNING', '-B', folder, ...settings], { env });
  run('cmake', ['--build', folder, '--target', target], { env });
  return folder;
}
