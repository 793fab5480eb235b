import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { ModelError, messageOf } from '../common/errors.js';

async function write(text: string): Promise<void> {
  // When the output is a file, Node's stream does not report a write that a full disk has cut short.
  if (!((process.stdout as object) instanceof Socket)) return writeFileSync(process.stdout.fd, text);
  await new Promise<void>((resolve, reject) => {
    process.stdout.write(text, (failure) => (failure ? reject(failure) : resolve()));
  });
}

/** Prints one line, given in pieces. Unlike `console.log`, it fails if the text does not arrive. */
export async function printLine(pieces: Iterable<string>): Promise<void> {
  process.stdout.on('error', () => {}); // Failures are handled in each write's callback.
  try {
    for (const piece of pieces) await write(piece);
    await write('\n');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'EPIPE') return; // The reader, such as `head`, has had enough.
    const message = `could not write to standard output: ${messageOf(cause)}`;
    throw new ModelError([{ id: 'unwritable-output', severity: 'error', message }]);
  }
}
