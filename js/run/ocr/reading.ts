// What the recognizer made of one box, and the scripts that need rules of their own.
import type { Image } from '../image/image.js';
import type { Quad } from '../tasks/types.js';
import type { Letter } from './long-lines.js';

export interface Reading {
  /** From the top left of its text. */
  box: Quad;
  line: Image;
  letters: Letter[];
  score: number;
  /** Squeezing it did not pay. */
  wasReadTwice?: boolean;
}

/** Chinese and Japanese, with their punctuation. */
export const IDEOGRAPH = /[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}]/u;
export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
