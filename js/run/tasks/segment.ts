import type { Size } from '../../recipe/types.js';
import type { Image } from '../image/image.js';
import type { Pixels } from '../image/pixels.js';
import { resize } from '../image/resize.js';
import { type Answer, pictureMap } from './answer.js';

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

/** The model gives either each pixel's class, or its score for each class. */
export function maskOf(answer: Answer): Pixels<Uint16Array> {
  const { picture } = answer.frame;
  const map = pictureMap(answer, 'a map of classes or of scores', () => true);
  const [only, ...others] = map.planes;
  if (others.length > 0) return { ...picture, data: bestClasses(map, picture, -Infinity) };
  if (!only!.every(Number.isInteger))
    return { ...picture, data: bestClasses(map, picture, answer.plan.threshold ?? 0.5) };
  return { ...picture, data: new Uint16Array(resize(map, picture, 'nearest').planes[0]!) };
}
