// Reads one line of text with a recognizer that scores every character at each step along the line (CTC).
import { UsageError } from '../../common/errors.js';
import { charactersIn, dictionaryFault } from '../../recipe/label-counts.js';
import type { Size } from '../../recipe/types.js';
import type { Backend } from '../backend.js';
import { type Image, indexOfMax, meanOf, place } from '../image/image.js';
import { type Letter, joinWindows, windowStarts } from '../ocr/long-lines.js';
import { outputsFor, refuseOutputs } from './answer.js';
import { withSize } from './fixed-size.js';
import type { Plan } from './plan.js';
import { afterSteps, valuesOf } from './prepare.js';
import { inStoredOrder } from './text-order.js';
import type { ReadText } from './types.js';

export function charactersOf({ labels }: Plan): string[] {
  if (!labels) {
    throw new UsageError(
      "The recognizer does not know its characters. Convert it with --labels and PaddleOCR's dictionary for it, " +
        'or give the option labels.',
    );
  }
  return charactersIn(labels);
}

/** Class 0 is a blank between characters, and one class past the dictionary is a space. */
async function lettersIn(backend: Backend, line: Image, plan: Plan, characters: string[]): Promise<Letter[]> {
  const outputs = await outputsFor(backend, { [plan.input.name]: valuesOf(line, plan.input) });
  const scores =
    outputs.find(({ shape }) => shape.length === 3) ?? refuseOutputs({ outputs, plan }, 'scores [1, steps, classes]');
  const [, steps = 0, classes = 0] = scores.shape;
  const fault = dictionaryFault(characters, classes);
  if (fault) throw new UsageError(`The dictionary does not fit: ${fault}. Give the one that it was trained with.`);
  const letters: Letter[] = [];
  for (let step = 0, previous = 0; step < steps; step++) {
    const own = scores.data.subarray(step * classes, (step + 1) * classes);
    const best = indexOfMax(own);
    const x = ((step + 0.5) * line.width) / steps;
    if (best !== 0 && best !== previous) letters.push({ text: characters[best - 1] ?? ' ', score: own[best]!, x });
    previous = best;
  }
  return letters;
}

/** `leastRatio` pads the line to that many times its height, where the model's width is open. */
export async function textOf(backend: Backend, image: Image, plan: Plan, leastRatio = 0): Promise<ReadText> {
  const { input, steps } = plan;
  const characters = charactersOf(plan);
  const usual = steps.find(({ type }) => type === 'line') as Size | undefined;
  if (!usual) throw new UsageError('The task text-recognition needs a step of the type "line".');
  const height = input.height > 0 ? input.height : usual.height;
  const ratio = Math.max(image.width / image.height, input.width > 0 ? 0 : leastRatio);
  const width = Math.max(Math.floor(height * ratio), input.width > 0 ? input.width : usual.width);
  const line = afterSteps(image, withSize(steps, { width, height }), input);

  const window = { width: input.width > 0 ? input.width : line.width, height };
  let letters: Letter[] = [];
  let end = 0;
  for (const start of windowStarts(line.width, window)) {
    const seen = await lettersIn(backend, place(line, window, -start, 0), plan, characters);
    const moved = seen.map((letter) => ({ ...letter, x: letter.x + start }));
    letters = start === 0 ? moved : joinWindows(letters, moved, start, end, height);
    end = start + window.width;
  }
  const text = inStoredOrder(letters.map(({ text }) => text).join(''));
  return { text, score: meanOf(letters.map(({ score }) => score)) };
}
