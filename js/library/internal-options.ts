// What the command asks of the library beyond its public options.
import type { Receiver } from '../core/lent-files.js';

/** A symbol, which the check for unknown options does not see. */
export const INTERNAL = Symbol('internal');

export interface InternalOptions {
  [INTERNAL]?: {
    /** For `optimize`, whose result then has no files. */
    receive?: Receiver;
    /** For `evaluate`: a larger answer is refused before it is computed. */
    mostAnswerValues?: number;
    /** For `inspect`: the recipe is going to prepare a picture, so a fault in it is an error, and no cut drops its task. */
    preparesPictures?: boolean;
  };
}
