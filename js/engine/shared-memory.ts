// A module says in its bytes whether its memory is shared. Changing that here saves shipping each module twice.
import { joined } from '../common/join-bytes.js';

const HEADER_BYTES = 8;
const IMPORT_SECTION = 2;
const MEMORY_SECTION = 5;
const KIND_OF_MEMORY = 2;
const SHARED_WITH_MAXIMUM = 3;

/** In LEB128, as WebAssembly writes its numbers. */
function numberAt(bytes: Uint8Array, start: number): [value: number, end: number] {
  let value = 0;
  let end = start;
  do value += (bytes[end]! & 127) * 128 ** (end - start);
  while (bytes[end++]! > 127);
  return [value, end];
}

const bytesOf = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...bytesOf(value >>> 7)]);
const nameOf = (text: string) => [text.length, ...Array.from(text, (letter) => letter.charCodeAt(0))];

function sectionOf(bytes: Uint8Array, id: number): { start: number; content: Uint8Array; end: number } {
  for (let start = HEADER_BYTES; ;) {
    const [size, first] = numberAt(bytes, start + 1);
    if (bytes[start] === id) return { start, content: bytes.subarray(first, first + size), end: first + size };
    if ((start = first + size) >= bytes.length) throw new Error(`The module has no section ${id}.`);
  }
}

/** The same module, importing a shared `env.memory` in place of its own. `pages` is the size that it starts with. */
export function withSharedMemory(bytes: Uint8Array): { bytes: Uint8Array<ArrayBuffer>; pages: number } {
  const imports = sectionOf(bytes, IMPORT_SECTION);
  const memory = sectionOf(bytes, MEMORY_SECTION);
  // After the count of memories and the flags come the least and the largest size.
  const sizes = memory.content.subarray(2);
  const [count, first] = numberAt(imports.content, 0);
  const content = [
    ...bytesOf(count + 1),
    ...imports.content.subarray(first),
    ...[...nameOf('env'), ...nameOf('memory'), KIND_OF_MEMORY, SHARED_WITH_MAXIMUM, ...sizes],
  ];
  const parts = [
    bytes.subarray(0, imports.start),
    Uint8Array.from([IMPORT_SECTION, ...bytesOf(content.length), ...content]),
    bytes.subarray(imports.end, memory.start),
    bytes.subarray(memory.end),
  ];
  return { bytes: joined(parts), pages: numberAt(sizes, 0)[0] };
}
