import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { ModelError, messageOf } from '../common/errors.js';

async function write(text: string): Promise<void> {
  // Node's own stream for a file takes a write that was cut short, as on a full disk, for a whole one.
  if (!((process.stdout as object) instanceof Socket)) return writeFileSync(process.stdout.fd, text);
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(text, (failure) => (failure ? reject(failure) : resolve()));
  });
}

/** Prints one line, given in pieces. Unlike `console.log`, it fails if the text does not arrive. */
export async function printLine(pieces: Iterable<string>): Promise<void> {
  process.stdout.on('error', () => {}); // Each write is told of its own failure.
  try {
    for (const piece of pieces) await write(piece);
    await write('\n');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'EPIPE') return; // The reader, such as `head`, has had enough.
    const message = `could not write to standard output: ${messageOf(cause)}`;
    throw new ModelError([{ id: 'unwritable-output', severity: 'error', message }]);
  }
}
