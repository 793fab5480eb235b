// A recognizer's time goes with the width that it is given, and most type is wider than it needs. So a line is squeezed
// as far as its strokes allow, and read again in full if that leaves any doubt.
import type { Image } from '../image/image.js';
import { type LetterReader, scoreOf } from '../tasks/text-recognition.js';
import type { Quad } from '../tasks/types.js';
import { inkIn } from './ink.js';
import type { Reading } from './reading.js';
import { missesSpace } from './words.js';

/** In heights of the line: the room that a stroke is given, and the least room for a letter that is believed. */
const ROOM = { stroke: 0.26, letter: 0.28 };
const NARROWEST = 0.7;
/** Squeezing by less than this is not worth the lines that are read twice. */
const WIDEST = 0.92;
const SURE_LETTER = 0.8;

/** The share of its width that a line needs. */
function squeezeFor(line: Image): number {
  const { strokes, length } = inkIn(line);
  const squeeze = Math.max((ROOM.stroke * line.height * strokes) / length, NARROWEST);
  return squeeze < WIDEST ? squeeze : 1;
}

const survives = ({ line, letters, score }: Reading, squeeze: number) =>
  score >= SURE_LETTER &&
  letters.every(({ text, peak }) => text === ' ' || peak >= SURE_LETTER) &&
  squeeze * line.width >= ROOM.letter * line.height * letters.length;

export async function readLine(lettersOf: LetterReader, box: Quad, line: Image, mayHurry: boolean): Promise<Reading> {
  async function readAt(squeeze: number): Promise<Reading> {
    const letters = await lettersOf(line, squeeze);
    return { box, line, letters, score: scoreOf(letters) };
  }
  const squeeze = mayHurry ? squeezeFor(line) : 1;
  const first = await readAt(squeeze);
  return squeeze === 1 || (survives(first, squeeze) && !missesSpace(first))
    ? first
    : { ...(await readAt(1)), wasReadTwice: true };
}
