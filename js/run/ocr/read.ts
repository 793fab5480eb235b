// The whole of OCR: find the lines, cut each out, turn it the right way up, and read it.
import { UsageError } from '../../common/errors.js';
import type { Task } from '../../recipe/types.js';
import type { Backend } from '../backend.js';
import type { Image } from '../image/image.js';
import { type Picture, loadedImageOf } from '../image/pixels.js';
import { answerTo, refuseOutputs } from '../tasks/answer.js';
import { classesOf } from '../tasks/classify.js';
import { type Plan, checkTaskOptions, planOf } from '../tasks/plan.js';
import { regionsOf } from '../tasks/text-detection.js';
import { charactersOf, textOf } from '../tasks/text-recognition.js';
import type { Quad, ReadText, TaskOptions } from '../tasks/types.js';
import { lineIn, upsideDown } from './crop.js';

export interface OcrModels<Model> {
  detector: Model;
  recognizer: Model;
  /** Tells whether a line is upside down. */
  classifier?: Model;
}

export interface OcrOptions {
  /** The recognizer's characters, if it does not carry them. */
  labels?: readonly string[];
  /** The least score of a line. Default: 0.5. */
  threshold?: number;
}

export interface TextLine extends ReadText {
  box: Quad;
}

export type Reader = (picture: Picture) => Promise<TextLine[]>;

/** PaddleOCR pads lines to the longest of six that are near in length. We do too, as the padding can change a letter. */
const BATCH = 6;
/** How sure the classifier of PP-OCRv2 to v4 must be. The later ones are plain classifiers, and are always believed. */
const SURELY_TURNED = 0.9;

/** A model that does not say what it is for is given the first of the tasks. */
function planFor(role: string, { inputs, recipe }: Backend, tasks: Task[], options?: TaskOptions): Plan {
  const task = recipe?.task ?? tasks[0]!;
  if (!tasks.includes(task)) throw new UsageError(`The ${role} must be a model for ${tasks[0]}, not for ${task}.`);
  return planOf(inputs, recipe, { ...options, task });
}

async function rightWayUp(classifier: Backend, line: Image, plan: Plan): Promise<Image> {
  const answer = await answerTo(classifier, line, plan);
  const [best, ...others] = classesOf(answer);
  if (others.length !== 1) refuseOutputs(answer, 'two classes, upright and upside down');
  const isTurned = best!.index === 1 && (plan.task === 'classify' || best!.score > SURELY_TURNED);
  return isTurned ? upsideDown(line) : line;
}

export function createReader(
  { detector, recognizer, classifier }: OcrModels<Backend>,
  options: OcrOptions = {},
): Reader {
  checkTaskOptions(options);
  const { labels, threshold = 0.5 } = options;
  const detection = planFor('detector', detector, ['text-detection']);
  const recognition = planFor('recognizer', recognizer, ['text-recognition'], { labels });
  const direction = classifier && planFor('classifier', classifier, ['text-direction', 'classify'], { topK: 3 });
  charactersOf(recognition); // Fails now, rather than at the first picture that has text.

  return async (picture) => {
    const image = await loadedImageOf(picture);
    const found = regionsOf(await answerTo(detector, image, detection)).map(({ box }) => {
      const line = lineIn(image, box);
      return { box, line, ratio: line.width / line.height };
    });
    const byRatio = [...found].sort((a, b) => a.ratio - b.ratio);
    const lines: TextLine[] = [];
    for (const each of found) {
      const endOfBatch = Math.min((Math.floor(byRatio.indexOf(each) / BATCH) + 1) * BATCH, found.length);
      const line = direction ? await rightWayUp(classifier, each.line, direction) : each.line;
      const { text, score } = await textOf(recognizer, line, recognition, byRatio[endOfBatch - 1]!.ratio);
      if (text && score >= threshold) lines.push({ text, score, box: each.box });
    }
    return lines;
  };
}
