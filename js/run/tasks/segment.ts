import type { Size } from '../../recipe/types.js';
import type { Image } from '../image/image.js';
import { opened } from '../image/morphology.js';
import type { Pixels } from '../image/pixels.js';
import { resize } from '../image/resize.js';
import { type Answer, checkHasLabel, checkLabelCount, pictureMap } from './answer.js';
import type { Plan } from './plan.js';

/** Scores are resized before the best is chosen, which gives smoother outlines. One class at a time bounds memory. */
function bestClasses(scores: Image, size: Size, least: number): Uint16Array {
  const classes = new Uint16Array(size.width * size.height);
  const best = new Float32Array(classes.length).fill(least);
  // A single plane is the probability of class 1.
  const firstClass = scores.planes.length === 1 ? 1 : 0;
  scores.planes.forEach((plane, index) => {
    const resized = resize({ ...scores, planes: [plane] }, size).planes[0]!;
    for (let i = 0; i < classes.length; i++) {
      if (resized[i]! <= best[i]!) continue;
      best[i] = resized[i]!;
      classes[i] = firstClass + index;
    }
  });
  return classes;
}

/** As in PaddleX, the map is cut and cleaned at its own size, so the radius is in the model's pixels. */
function cleanedClasses(scores: Image, size: Size, least: number, radius: number): Uint16Array {
  const marks = new Uint8ClampedArray(bestClasses(scores, scores, least));
  const map = { ...scores, planes: [opened(marks, scores, radius)] };
  return new Uint16Array(resize(map, size, 'nearest').planes[0]!);
}

/** The model gives each pixel's class, its score for each class, or its score for the only class. */
function classesOf(map: Image, size: Size, plan: Plan): Uint16Array {
  const { threshold = 0.5, opening } = plan;
  const [only, ...others] = map.planes;
  if (others.length > 0) {
    checkLabelCount(plan, map.planes.length);
    return bestClasses(map, size, -Infinity);
  }
  if (opening) return cleanedClasses(map, size, threshold, opening);
  if (!only!.every(Number.isInteger)) return bestClasses(map, size, threshold);
  if (plan.labels) for (const index of new Set(only)) checkHasLabel(plan, index);
  return new Uint16Array(resize(map, size, 'nearest').planes[0]!);
}

export function maskOf(answer: Answer): Pixels<Uint16Array> {
  const { picture } = answer.frame;
  const map = pictureMap(answer, 'a map of classes or of scores', () => true);
  return { ...picture, data: classesOf(map, picture, answer.plan) };
}
