// The licences of what is linked into the WebAssembly modules, from the sources that they were built from.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { emscriptenHome, libraries } from './toolchain.js';

function headerLibraries() {
  const folder = join(libraries(), 'licenses');
  return readdirSync(folder).flatMap((name) =>
    readdirSync(join(folder, name)).map((file) => [name, join(folder, name, file)]),
  );
}

export function licensesText() {
  const files = [
    ['protobuf', join(libraries(), 'protobuf/LICENSE')],
    ...headerLibraries(),
    ['Emscripten', join(emscriptenHome(), 'LICENSE')],
    ['musl', join(emscriptenHome(), 'system/lib/libc/musl/COPYRIGHT')],
    ['libc++, libc++abi and compiler-rt', join(emscriptenHome(), 'system/lib/libcxx/LICENSE.TXT')],
  ];
  return files
    .map(([name, path]) => `${name}\n\n${existsSync(path) ? readFileSync(path, 'utf8').trim() : 'See NOTICE.'}\n`)
    .join(`\n${'-'.repeat(80)}\n\n`);
}
