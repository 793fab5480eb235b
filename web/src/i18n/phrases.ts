// The form in which each language words the library's diagnostics.
import type { Diagnostic } from 'paddlejs-opt';

export type Phrase = string | ((diagnostic: Diagnostic) => string);

/** What is wrong and what to do, by id. Where a part is left out, the library's stands. */
export type Wordings = Record<string, { message?: Phrase; advice?: Phrase }>;
