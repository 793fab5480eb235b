// A recognizer reads from the left, but Arabic is stored from the right, apart from its numbers and its Latin words.
import bidiFactory, { type Bidi } from 'bidi-js';

let bidi: Bidi | undefined;

/** As in PaddleX, this applies Unicode's bidirectional algorithm to what was seen. Other scripts stay as they are. */
export function inStoredOrder(seen: string): string {
  bidi ??= bidiFactory();
  return bidi.getReorderedString(seen, bidi.getEmbeddingLevels(seen));
}
