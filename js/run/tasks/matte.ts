import { clamp } from '../image/image.js';
import type { Pixels } from '../image/pixels.js';
import { resize } from '../image/resize.js';
import { type Answer, pictureMap } from './answer.js';

export function matteOf(answer: Answer): Pixels<Float32Array> {
  const { picture } = answer.frame;
  const map = pictureMap(answer, 'one plane of opacities', ({ planes }) => planes.length === 1);
  return { ...picture, data: new Float32Array(resize(map, picture).planes[0]!).map((value) => clamp(value, 0, 1)) };
}
